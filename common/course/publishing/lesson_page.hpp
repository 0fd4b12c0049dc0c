// One lesson of a handout: its steps, its variants and its exercise.
#pragma once

#include "course/publishing/handout.hpp"

namespace stridelab::course {

inline constexpr std::string_view glossary_page_name = "glossary.html";

// Runs the lesson, and writes its pictures under `folder` with names that start with `stem`. Throws Error if it does
// not build.
std::string lesson_page_body(const Lesson& lesson, const std::filesystem::path& folder, const std::string& stem,
                             const Illustrator& illustrator);

}  // namespace stridelab::course
