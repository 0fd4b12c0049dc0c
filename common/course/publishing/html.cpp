#include "course/publishing/html.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/paths.hpp"

namespace stridelab::course {

std::string preformatted(std::string_view text) { return "<pre><code>" + escape_markup(text) + "</code></pre>\n"; }

std::string source_listing(std::string_view source) {
  std::string lines;
  for (const std::string_view line : base::split(source, '\n')) {
    lines += html("<span>{}</span>\n", line);
  }
  return "<pre class=\"listing\"><code>" + lines + "</code></pre>\n";
}

std::string page_style_sheet() { return base::read_file(runner::assets_folder() / "handout/handout.css"); }

std::string standalone_head(std::string_view title) {
  return fmt::format(R"(<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
{}
<style>
{}</style>
</head>
)",
                     escape_markup(title), page_icon_tag, page_style_sheet());
}

}  // namespace stridelab::course
