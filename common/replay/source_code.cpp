#include "replay/source_code.hpp"

#include "base/text.hpp"

namespace stridelab::replay {
namespace {

bool starts_comment_in_script(std::string_view before, std::string_view rest) {
  const std::string_view code = base::trim(before);
  if (code.empty()) return false;
  // Python cannot divide what ends like this.
  if (rest.starts_with("//")) return code.ends_with(';') || code.ends_with('{') || code.ends_with('}');
  // In a macro, # and ## are operators.
  return rest.starts_with("# ") && before.ends_with(' ') && !code.starts_with('#');
}

}  // namespace

std::string_view without_comment(std::string_view line, bool is_script) {
  // One line does not tell whether triple quotes open a string or close one.
  if (is_script && (line.find(R"(""")") != std::string_view::npos || line.find("'''") != std::string_view::npos))
    return line;
  std::string_view closer;  // of the literal or the /* comment */ that is open
  for (size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    if (!closer.empty()) {
      if (rest.starts_with('\\')) {
        ++at;
      } else if (rest.starts_with(closer)) {
        at += closer.size() - 1;
        closer = {};
      }
    } else if (rest.starts_with('"') || rest.starts_with('\'')) {
      closer = rest.substr(0, 1);
    } else if (is_script ? starts_comment_in_script(line.substr(0, at), rest) : rest.starts_with("//")) {
      return base::trim(line.substr(0, at));
    } else if (rest.starts_with("/*")) {
      closer = "*/";
      ++at;
    }
  }
  return line;
}

std::string_view code_on_line(const Recording& recording, const trace::SourceLocation& location) {
  return without_comment(recording.source_line(location), trace::is_python_file(location.file));
}

}  // namespace stridelab::replay
