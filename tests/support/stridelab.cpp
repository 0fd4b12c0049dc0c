#include "support/stridelab.hpp"

#include <fcntl.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <thread>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "runner/paths.hpp"

namespace stridelab::test {

nlohmann::json Outcome::report() const {
  if (report_text.empty()) throw std::runtime_error("no report was written; standard error was:\n" + err);
  return nlohmann::json::parse(report_text);
}

std::vector<nlohmann::json> Outcome::serious_findings() const {
  std::vector<nlohmann::json> findings = report().at("findings");
  std::erase_if(findings, [](const nlohmann::json& finding) { return finding.at("severity") == "note"; });
  return findings;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\nstandard output:\n"
                << outcome.out << "standard error:\n"
                << outcome.err;
}

Outcome run_program(const std::vector<std::string>& command, const Invocation& invocation) {
  using base::Descriptor;
  const TemporaryFolder streams;
  const Descriptor input = Descriptor::open(streams.write("in", invocation.input), O_RDONLY);
  const Descriptor output = Descriptor::open(streams.write("out", ""), O_WRONLY | O_APPEND);
  const Descriptor error = Descriptor::open(streams.write("err", ""), O_WRONLY | O_APPEND);
  base::Environment environment{{"DISPLAY", std::nullopt}, {"WAYLAND_DISPLAY", std::nullopt}};
  for (const auto& [name, value] : invocation.environment) environment[name] = value;
  const int status =
      base::Process({command, invocation.folder, environment, input.number(), output.number(), error.number()}).wait();
  return {status, base::read_file(streams.path() / "out"), base::read_file(streams.path() / "err")};
}

Outcome run_stridelab(std::vector<std::string> arguments, const Invocation& invocation) {
  arguments.insert(arguments.begin(), runner::program_file());
  return run_program(arguments, invocation);
}

Outcome run_with_report(std::vector<std::string> arguments, const Invocation& invocation) {
  const TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  const bool runs_program = arguments.at(0) == "run" || arguments.at(0) == "lesson";
  if (runs_program && std::ranges::count(arguments, "--backend") == 0)
    arguments.insert(arguments.begin() + 1, {"--backend", "cpu"});
  arguments.insert(arguments.begin() + 1, {"--report", report.string()});
  Outcome outcome = run_stridelab(arguments, invocation);
  if (fs::exists(report)) outcome.report_text = base::read_file(report);
  return outcome;
}

bool comes_to_an_end(int process_id) {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    std::error_code gone;  // a dead process that nobody has reaped has no executable either
    std::ignore = fs::read_symlink(fs::path("/proc") / std::to_string(process_id) / "exe", gone);
    if (gone) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return false;
}

fs::path source_folder() { return STRIDELAB_SOURCE_DIR; }

fs::path fixture(const fs::path& name) { return source_folder() / "tests/fixtures" / name; }

fs::path program_file(std::string_view text, const fs::path& name) {
  fs::path file =
      runner::installation_folder() / "tests/programs" / std::to_string(std::hash<std::string_view>{}(text)) / name;
  if (!fs::exists(file)) base::write_atomically(file, text);
  return file;
}

}  // namespace stridelab::test
