// Runs the built `stridelab`, or any program, as a user would.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "base/temporary_folder.hpp"

namespace stridelab::test {

namespace fs = std::filesystem;
using base::TemporaryFolder;

struct Invocation {
  fs::path folder;  // to run in; empty: the current one
  std::map<std::string, std::string> environment;
  std::string input;
};

struct Outcome {
  int status = 0;  // 128 + n after signal n
  std::string out, err;
  std::string report_text;

  [[nodiscard]] nlohmann::json report() const;                         // throws if none was written
  [[nodiscard]] std::vector<nlohmann::json> serious_findings() const;  // the errors and warnings
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// The program has no display unless the invocation names one.
Outcome run_program(const std::vector<std::string>& command, const Invocation& invocation = {});
Outcome run_stridelab(std::vector<std::string> arguments, const Invocation& invocation = {});
// Adds `--report`, and `--backend cpu` to a `run` or `lesson` that names no back end.
Outcome run_with_report(std::vector<std::string> arguments, const Invocation& invocation = {});

// Waits up to a minute for a process that is not our child to end.
bool comes_to_an_end(int process_id);

fs::path source_folder();                // the checkout
fs::path fixture(const fs::path& name);  // under tests/fixtures

// Saves a program under the build tree, in a folder named after its text, so that later runs find its cached build.
fs::path program_file(std::string_view text, const fs::path& name = "program.cu");

}  // namespace stridelab::test
