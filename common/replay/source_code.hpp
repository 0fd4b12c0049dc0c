// A line of source without the comment at its end.
#pragma once

#include "replay/recording.hpp"

namespace stridelab::replay {

// A line of a script may be Python or a kernel's C++, so a comment stays wherever it could be code in the other.
std::string_view without_comment(std::string_view line, bool is_script);
// The same for Recording::source_line(), by the language of the line's file.
std::string_view code_on_line(const Recording& recording, const trace::SourceLocation& location);

}  // namespace stridelab::replay
