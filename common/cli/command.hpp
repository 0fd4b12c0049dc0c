// How a file of this folder adds a command to `stridelab`. Only main.cpp sees the argument parser.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "cli/output_files.hpp"

namespace stridelab::cli {

enum class ExitStatus : uint8_t { clean = 0, failed = 1, bad_input = 2, unsupported = 3 };

// Ends the command with "stridelab: <message>". Any other exception does so with ExitStatus::bad_input.
struct Failure : std::runtime_error {
  Failure(ExitStatus exit_status, const std::string& message) : std::runtime_error(message), status(exit_status) {}
  ExitStatus status;
};

// To standard error. If nobody can hear it, the command goes on, and its files and status still tell the result.
inline void say(std::string_view text) { std::ignore = std::fwrite(text.data(), 1, text.size(), stderr); }

// Receives an option's text, once for each use. Throws std::invalid_argument to refuse it.
using ValueReader = std::function<void(const std::string&)>;

struct Option {
  std::string names;       // "--report", "-I", or "NAME" for a positional argument
  std::string value_name;  // "FILE"; empty for a flag or a positional argument
  std::string help;
  std::variant<bool*, std::string*, std::filesystem::path*, std::vector<std::string>*, ValueReader> target;
  bool required = false;
  std::string group;                   // the heading in --help; empty: "Options"
  const FileFormat* writes = nullptr;  // its value is a file to write; any other option's value may be one to read
};

// Holds the values of its options.
class Command {
 public:
  virtual ~Command() = default;
  virtual std::vector<Option> options() = 0;
  virtual ExitStatus run() = 0;

  std::vector<std::string> program_arguments;  // those after "--"
  OutputFiles outputs;
};

struct CommandHelp {
  std::string name;
  int position = 0;  // in the list of commands
  std::string summary;
  std::vector<std::string> examples;  // whole command lines
  bool takes_program_arguments = false;
  bool is_hidden = false;     // only Stridelab itself starts it
  std::string exit_statuses;  // empty: those of running a program
};

struct RegisteredCommand {
  CommandHelp help;
  Command* command = nullptr;
};

std::vector<RegisteredCommand>& registered_commands();

// One of these at namespace scope adds a command: const Registration<Lint> lint({"lint", 80, "Check ...", {...}});
template <class Type>
class Registration {
 public:
  explicit Registration(CommandHelp help) { registered_commands().push_back({std::move(help), &command_}); }

 private:
  Type command_;
};

}  // namespace stridelab::cli
