// What the pages of handouts, sites and feedback have in common.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "course/text/markup.hpp"

namespace stridelab::course {

// Formats HTML around arguments that are all text.
template <class... Texts>
std::string html(std::string_view pattern, const Texts&... texts) {
  return fmt::format(fmt::runtime(pattern), escape_markup(fmt::to_string(texts))...);
}

// These take plain text. A listing has numbered lines.
std::string preformatted(std::string_view text);
std::string source_listing(std::string_view source);

std::string page_style_sheet();

// The <head> of a page that needs no other file.
std::string standalone_head(std::string_view title);

// Drawn in place, so that a browser asks no server for an icon.
inline constexpr std::string_view page_icon_tag =
    "<link rel=\"icon\" href=\"data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'%3E"
    "%3Cpath d='M0 0h4v4H0zM5 5h4v4H5z' fill='%231F5FCC'/%3E%3Cpath d='M5 0h4v4H5zM0 5h4v4H0z' fill='%2363C9A6'/%3E"
    "%3C/svg%3E\">";

}  // namespace stridelab::course
