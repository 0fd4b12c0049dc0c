#include "web/page.hpp"

#include <fmt/format.h>

#include "course/publishing/html.hpp"

namespace stridelab::web {

std::string viewer_page(std::string_view title, std::string_view text, std::string_view scripts) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
{}<body>
<main>
{}</main>
{}</body>
</html>
)",
                     course::standalone_head(title), text, scripts);
}

}  // namespace stridelab::web
