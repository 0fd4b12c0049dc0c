// A course as static HTML, for students on any device.
#pragma once

#include "course/guide/guide.hpp"
#include "course/manifest/catalogue.hpp"
#include "course/running/running.hpp"

namespace stridelab::course {

// What one picture shows. `focus` is resolve_step() of `step` in `run`.
struct Scene {
  const Lesson& lesson;
  const Step& step;
  const VariantRun& run;
  const VariantRun* fix;  // for View::compare, otherwise null
  const Focus& focus;
  bool revealed;  // for a prediction: whether to show the answer
};

// Each writes one file. Where one is not set, the pages go without.
struct Illustrator {
  std::function<void(const Scene&, const std::filesystem::path& png)> picture;
  std::function<void(const Scene&, const std::filesystem::path& gif)> animation;  // of the whole run
};

// Writes index.html, a page for each lesson, and their pictures. Throws Error if a lesson does not build.
// With `window_page`, the address of a site's window from the folder, each lesson links to itself there.
void write_handout(const Catalogue& catalogue, const std::filesystem::path& folder, const Illustrator& illustrator,
                   const std::function<void(const Lesson&)>& on_lesson = {}, std::string_view window_page = {});

// Parts that a site's own pages share. `folder` leads to the handout: it is empty, or ends in a slash.
std::string handout_page_name(const Catalogue& catalogue, size_t index);
std::string handout_contents(const Catalogue& catalogue, std::string_view folder);

}  // namespace stridelab::course
