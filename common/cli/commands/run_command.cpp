#include <fmt/format.h>
#include <algorithm>

#include "cli/interruption.hpp"
#include "cli/options/options.hpp"
#include "cli/options/references.hpp"
#include "cli/options/run_settings.hpp"
#include "cli/options/values.hpp"
#include "cli/output/presentation.hpp"
#include "cli/output/terminal.hpp"
#include "runner/compile/python.hpp"

namespace stridelab::cli {
namespace {

class RunCommand : public Command {
 public:
  std::vector<Option> options() override {
    const std::vector<Option> own{
        {"FILE", "",
         "The program's sources (.cu, .cpp and .c), a Python script, or a program from `stridelab build`. Its own "
         "arguments go last, after --",
         &files_, true},
        {"-I", "DIR", "Look for headers here too",
         [this](const std::string& text) { request_.include_folders.emplace_back(text); }},
        {"-D", "NAME[=VALUE]", "Define a macro", &request_.definitions},
        {"--arch", "sm_NN", "Build for this generation of cards, and take its limits (sm_75)",
         [this](const std::string& text) { request_.architecture = parse_architecture(text); }},
        {"--nvcc-option", "OPTION", "Pass an option to nvcc, as in --nvcc-option=-std=c++20", &request_.nvcc_options},
        {"--python", "PROGRAM", "Run a script with this interpreter and its packages", &request_.python},
        presentation_.trace_option(),
    };
    return own + references_.options() + presentation_.options() + settings_.options();
  }

  ExitStatus run() override {
    request_.sources.assign(files_.begin(), files_.end());
    if (std::ranges::count_if(request_.sources, runner::is_script) > 1)
      throw Failure(ExitStatus::bad_input,
                    "give only the script that you would give to python; its arguments go after --");
    if (runner::is_script(files_.front()) && request_.python.empty() && std::filesystem::exists(files_.front()))
      runner::install_python();
    request_.optimized = settings_.optimized();
    request_.advises_options = true;
    request_.optimizes_host_loops = true;
    viewer::ProgramSubject subject{request_, settings_.run_options()};
    subject.run_options.arguments = program_arguments;
    subject.run_options.compare_values = references_.load(request_, subject.run_options, outputs);
    runner::Build build;
    {
      const Interruption interruption;
      build = runner::build(request_, interruption.token());
      outputs.settle(build.watched);
      if (!build.ok()) return presentation_.show_failure(build);
      say(build.log);
      subject.watched = build.watched;
      subject.run = std::make_shared<model::Run>(
          runner::run(build.executable, in_terminal(subject.run_options), interruption.token()));
    }
    return references_.status(*subject.run, presentation_.show(subject.run, subject, build.executable));
  }

 private:
  std::vector<std::string> files_;
  runner::BuildRequest request_;
  RunSettings settings_;
  References references_;
  Presentation presentation_;
};

const Registration<RunCommand> run_registration(
    {"run",
     30,
     "Compile and run any CUDA program, unchanged, and explain its memory mistakes",
     {"stridelab run homework.cu", "stridelab run main.cpp kernels.cu -I include -D TILE=16 -- 100 60",
      "stridelab run homework.cu --against good.cu", "stridelab run blur.py -- photo.npy",
      "stridelab run homework.cu --shape d_a=6x10:float --png homework.png",
      "stridelab run big.cu --optimized --keep-blocks 0-15 --trace big.trace --report big.json"},
     true});

}  // namespace
}  // namespace stridelab::cli
