// Parses the command line and runs the command that it names.
#include <fcntl.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "base/descriptor.hpp"
#include "cli/command.hpp"
#include "runner/compile/toolkit.hpp"

namespace stridelab::cli {
namespace {

constexpr const char* usual_exit_statuses =
    "0 clean; 1 the program failed or has an error finding; 2 bad usage, an unreadable file or a compile\n"
    "error; 3 something unsupported, or a limit reached.";

CLI::Option* add_reader(CLI::App& app, const Option& option, const ValueReader& read) {
  const auto read_each = [read, names = option.names](const CLI::results_t& values) {
    try {
      std::ranges::for_each(values, read);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(names, error.what());
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.names, read_each, option.help);
  return added->get_positional() ? added : added->take_all();
}

void add_option(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<class Target>(const Target& target) {
        if constexpr (std::is_same_v<Target, bool*>) {
          return app.add_flag(option.names, *target, option.help);
        } else if constexpr (std::is_same_v<Target, ValueReader>) {
          return add_reader(app, option, target);
        } else if constexpr (std::is_same_v<Target, std::vector<std::string>*>) {
          CLI::Option* list = add_reader(app, option, [target](const std::string& value) { target->push_back(value); });
          return list->get_positional() ? list->expected(1, -1)->allow_extra_args() : list;
        } else {
          return add_reader(app, option, [target](const std::string& value) { *target = value; });
        }
      },
      option.target);
  added->option_text(option.value_name.empty() ? " " : option.value_name)->required(option.required);
  if (!option.group.empty()) added->group(option.group);
}

void describe(CLI::App& app, const RegisteredCommand& registered) {
  app.option_defaults()->group("Options");
  app.set_help_flag("-h,--help", "Show this help");
  for (const Option& option : registered.command->options()) add_option(app, option);
  std::string footer = "Examples:\n";
  for (const std::string& example : registered.help.examples) footer += fmt::format("  {}\n", example);
  const std::string& own_statuses = registered.help.exit_statuses;
  app.footer(footer + "\nExit status: " + (own_statuses.empty() ? usual_exit_statuses : own_statuses));
}

// Lays out the parser. The command with no name is what plain `stridelab` does.
void describe_all(CLI::App& app) {
  auto formatter = std::make_shared<CLI::Formatter>();
  formatter->column_width(32);
  formatter->right_column_width(80);
  formatter->long_option_alignment_ratio(0.2F);
  formatter->enable_description_formatting(false);
  formatter->enable_footer_formatting(false);
  formatter->label("SUBCOMMAND", "COMMAND");
  formatter->label("POSITIONALS", "Arguments");
  app.formatter(formatter);
  app.require_subcommand(0, 1);
  std::ranges::sort(registered_commands(), {}, [](const RegisteredCommand& entry) { return entry.help.position; });
  for (const RegisteredCommand& registered : registered_commands()) {
    const CommandHelp& help = registered.help;
    describe(help.name.empty() ? *app.description(help.summary)
                               : *app.add_subcommand(help.name, help.summary)->group(help.is_hidden ? "" : "Commands"),
             registered);
  }
  app.set_version_flag("--version", "stridelab " STRIDELAB_VERSION, "Show the version");
}

[[noreturn]] void refuse_usage(const std::string& problem, const std::string& command) {
  throw Failure(ExitStatus::bad_input,
                fmt::format("{}\nSee `stridelab {}--help`.", problem, command.empty() ? "" : command + ' '));
}

const RegisteredCommand& find_command(const std::vector<std::string>& arguments) {
  const std::string name = arguments.empty() || arguments.front().starts_with('-') ? "" : arguments.front();
  for (const RegisteredCommand& registered : registered_commands()) {
    if (registered.help.name == name) return registered;
  }
  if (name.ends_with(".cu") || name.ends_with(".py"))
    refuse_usage(fmt::format("to run a program, use `stridelab run {}`", name), "run");
  if (name.ends_with(".trace")) refuse_usage(fmt::format("to open a saved run, use `stridelab view {}`", name), "view");
  if (name == "test") refuse_usage("the tests belong to the checkout: run `./stridelab test` there", "");
  refuse_usage(fmt::format("there is no command '{}'", name), "");
}

// From the words as they were typed, so that it also works after a mistake in them.
void prepare_outputs(const CLI::App& app, Command& command) {
  std::vector<std::filesystem::path> inputs(command.program_arguments.begin(), command.program_arguments.end());
  for (const Option& option : command.options()) {
    const CLI::results_t& values = app.get_option(option.names.substr(0, option.names.find(',')))->results();
    if (option.writes != nullptr && !values.empty()) {
      command.outputs.add(option.names, values.back(), *option.writes);
    } else if (option.value_name.empty() || option.value_name.find("FILE") != std::string::npos) {
      for (const std::string& value : values) inputs.insert(inputs.end(), {value, value.substr(value.find('=') + 1)});
    }
  }
  command.outputs.prepare(inputs);
}

ExitStatus run_command_line(std::vector<std::string> arguments) {
  CLI::App app("", "stridelab");
  describe_all(app);
  const auto& [help, command] = find_command(arguments);
  if (const auto dashes = std::ranges::find(arguments, "--");
      help.takes_program_arguments && dashes != arguments.end()) {
    command->program_arguments.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  std::ranges::reverse(arguments);  // as CLI11 wants them
  const CLI::App& own_options = help.name.empty() ? app : *app.get_subcommand(help.name);
  try {
    app.parse(arguments);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::clean;
  } catch (const CLI::ParseError& error) {
    prepare_outputs(own_options, *command);
    refuse_usage(error.what(), help.name);
  }
  if (help.name.empty() && !app.get_subcommands().empty()) refuse_usage("the command must come before the options", "");
  prepare_outputs(own_options, *command);
  return command->run();
}

// No space, no memory, no descriptors or a broken disk: nothing that the user's files or words could have avoided.
bool is_machine_fault(const std::error_code& error) {
  constexpr std::array faults{ENOSPC, EDQUOT, EFBIG, EIO, ENOMEM, EMFILE, ENFILE, EAGAIN, EPIPE};
  return std::ranges::count(faults, error.value()) != 0;
}

ExitStatus run_and_flush(std::vector<std::string> arguments) {
  const ExitStatus status = run_command_line(std::move(arguments));
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) base::throw_errno("cannot write to standard output");
  return status;
}

ExitStatus run_and_complain(std::vector<std::string> arguments) {
  const auto complain = [](std::string_view message, ExitStatus status) {
    say(fmt::format("stridelab: {}\n", message));
    return status;
  };
  try {
    return run_and_flush(std::move(arguments));
  } catch (const std::bad_alloc&) {
    return complain("out of memory; a lower --max-detail keeps less of a run", ExitStatus::unsupported);
  } catch (const Failure& failure) {
    return complain(failure.what(), failure.status);
  } catch (const runner::ToolkitError& error) {
    return complain(error.what(), ExitStatus::unsupported);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) return ExitStatus::unsupported;  // `| head` wants no complaint
    return complain(error.what(), is_machine_fault(error.code()) ? ExitStatus::unsupported : ExitStatus::bad_input);
  } catch (const std::exception& error) {
    return complain(error.what(), ExitStatus::bad_input);
  }
}

// A pipe opened later must not take the number of a standard stream that our parent closed.
void open_standard_streams() {
  for (int number = 0; number < 3; ++number) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace

std::vector<RegisteredCommand>& registered_commands() {
  static std::vector<RegisteredCommand> commands;
  return commands;
}

}  // namespace stridelab::cli

int main(int argc, char** argv) {
  using namespace stridelab::cli;
  open_standard_streams();
  // Such a write fails, and the result files are still written. Unlike SIG_IGN, a handler is not passed on to programs.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int) {});
  return static_cast<int>(run_and_complain({argv + 1, argv + argc}));
}
