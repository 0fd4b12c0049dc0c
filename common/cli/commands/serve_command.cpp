#include <fmt/format.h>

#include <cstdio>

#include "cli/interruption.hpp"
#include "cli/lessons.hpp"
#include "cli/modules.hpp"
#include "cli/options/options.hpp"
#include "cli/options/values.hpp"
#include "course/learning/workbook.hpp"
#include "runner/paths.hpp"
#include "serve/serve.hpp"

namespace stridelab::cli {
namespace {

// A module, so that no other command waits for the server to be built or loaded.
auto* load_server() {
  void* entry_point =
      load_from_module(runner::library_folder() / "libstridelab_serve.so", "stridelab_serve", "the server");
  return reinterpret_cast<decltype(&serve::stridelab_serve)>(entry_point);
}

class ServeCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        {"DIR", "", "The folder for your exercises and programs (~/stridelab-exercises)", &settings_.folder},
        {"--port", "N", fmt::format("Listen here; 0 takes any free port ({}, or the next free one)", serve::usual_port),
         [this](const std::string& text) { settings_.port = parse_count(text, 0, UINT16_MAX); }},
        {"--public-url", "URL", "The address of a proxy that forwards to this port", &settings_.public_url},
        course_option(course_file_),
        grading_backend_option(settings_.backend)};
  }

  ExitStatus run() override {
    settings_.catalogue = load_course(course_file_);
    const auto announce = [](const std::string& address, uint16_t port) {
      fmt::print("{}\n", address);
      std::fflush(stdout);
      say(
          fmt::format("Open that address in a browser. Keep it to yourself: whoever has it can run programs as you.\n"
                      "Your files are in {}. Ctrl-C stops the server on port {}.\n",
                      std::filesystem::current_path().string(), port));
    };
    const Interruption interruption;
    load_server()(settings_, announce, interruption.token());
    return ExitStatus::clean;
  }

 private:
  serve::Settings settings_{.folder = course::Workbook::default_folder()};
  std::filesystem::path course_file_;
};

const Registration<ServeCommand> serve_registration(
    {"serve",
     55,
     "Use the lessons, the exercises and your own programs in a browser, with an editor",
     {"stridelab serve", "stridelab serve my-exercises --port 9000 --course week3.toml",
      "stridelab serve --public-url https://lab.example.org/stridelab/"}});

}  // namespace
}  // namespace stridelab::cli
