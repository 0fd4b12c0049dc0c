// How a subject and the user's options start the window off.
#pragma once

#include "viewer/model/workspace.hpp"
#include "viewer/panels/chrome.hpp"

namespace stridelab::viewer {

// The workspace for a subject, with its first run under way. Throws OptionError or course::Error.
std::unique_ptr<Workspace> make_workspace(const Subject& subject, const ViewOptions& options);

Display display_for(const Subject& subject, const ViewOptions& options);

}  // namespace stridelab::viewer
