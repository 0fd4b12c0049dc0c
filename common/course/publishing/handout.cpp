#include "course/publishing/handout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/files.hpp"
#include "base/text.hpp"
#include "course/publishing/html.hpp"
#include "course/publishing/lesson_page.hpp"
#include "course/text/glossary.hpp"
#include "course/text/markup.hpp"

namespace stridelab::course {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view generator_tag = R"(<meta name="generator" content="Stridelab">)";

std::string page(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}
<title>{}</title>
{}
<link rel="stylesheet" href="handout.css">
</head>
<body>
{}</body>
</html>
)",
                     generator_tag, escape_markup(title), page_icon_tag, body);
}

// Of a lesson's files; safe in a URL and on any file system.
std::string file_stem(const Catalogue& catalogue, size_t index) {
  std::string name = catalogue.lessons[index].name.substr(0, 60);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return fmt::format("{:02}-{}", index + 1, name);
}

std::string glossary_html() {
  std::string body = "<h1>Glossary</h1>\n<dl>\n";
  for (const Term& term : glossary())
    body += html("<dt id=\"{}\"><strong>{}</strong></dt><dd>{}</dd>\n", base::replace_all(term.word, " ", "-"),
                 term.word, term.meaning);
  return body + "</dl>\n";
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text)
    encoded +=
        std::isalnum(byte) != 0 || byte == '_' ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  return encoded;
}

std::string navigation(const Catalogue& catalogue, size_t index, std::string_view window_page) {
  std::string links =
      html("<a href=\"index.html\">{}</a> <a href=\"{}\">Glossary</a>", catalogue.title, glossary_page_name);
  if (!window_page.empty()) {
    links += html(" <a href=\"{}?window#lesson={}\">Live window</a>", window_page,
                  percent_encoded(catalogue.lessons[index].name));
  }
  if (index + 1 < catalogue.lessons.size()) {
    links +=
        html(" <a href=\"{}.html\">Next: {}</a>", file_stem(catalogue, index + 1), catalogue.lessons[index + 1].title);
  }
  return "<nav>" + links + "</nav>\n";
}

}  // namespace

std::string handout_page_name(const Catalogue& catalogue, size_t index) {
  return file_stem(catalogue, index) + ".html";
}

std::string handout_contents(const Catalogue& catalogue, std::string_view folder) {
  std::string contents = html(
      "<h1>{}</h1>\n<p>Each lesson cures one wrong belief about arrays in CUDA. Every picture is drawn from the "
      "accesses that its program really made.</p>\n<ol class=\"contents\">\n",
      catalogue.title);
  for (size_t i = 0; i < catalogue.lessons.size(); ++i) {
    contents += html("<li><a href=\"{}{}\">{}</a><br><span>Wrong belief: {}</span></li>\n", folder,
                     handout_page_name(catalogue, i), catalogue.lessons[i].title, catalogue.lessons[i].belief);
  }
  return contents + "</ol>\n";
}

void write_handout(const Catalogue& catalogue, const fs::path& folder, const Illustrator& illustrator,
                   const std::function<void(const Lesson&)>& on_lesson, std::string_view window_page) {
  const fs::path index = folder / "index.html";
  if (fs::exists(index) && base::read_file(index).find(generator_tag) == std::string::npos) {
    throw Error(
        fmt::format("{} is not part of a handout, and would be overwritten; give another folder", index.string()));
  }
  base::write_atomically(folder / "handout.css", page_style_sheet());
  for (size_t i = 0; i < catalogue.lessons.size(); ++i) {
    const Lesson& lesson = catalogue.lessons[i];
    if (on_lesson) on_lesson(lesson);
    const std::string stem = file_stem(catalogue, i), links = navigation(catalogue, i, window_page);
    const std::string body = lesson_page_body(lesson, folder, stem, illustrator);
    base::write_atomically(folder / handout_page_name(catalogue, i),
                           page(lesson.title, fmt::format("{0}<main>\n{1}</main>\n{0}", links, body)));
  }
  base::write_atomically(folder / glossary_page_name, page("Glossary", "<main>\n" + glossary_html() + "</main>\n"));
  base::write_atomically(index, page(catalogue.title, "<main>\n" + handout_contents(catalogue, "") + "</main>\n"));
}

}  // namespace stridelab::course
