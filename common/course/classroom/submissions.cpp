#include "course/classroom/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/files.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "course/error.hpp"
#include "runner/compile/sources.hpp"
#include "runner/paths.hpp"

namespace stridelab::course {
namespace {

namespace fs = std::filesystem;

// An answer is a page or two.
constexpr uint64_t max_file_bytes = 1 << 20;
constexpr size_t max_headers = 32;

std::string extension_of(const fs::path& file) {
  std::string extension = file.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

bool is_header(const fs::path& file) { return runner::is_header_extension(extension_of(file)); }

// Course systems and editors add endings such as .txt.
bool is_attempt(const fs::directory_entry& entry, const std::string& wanted_extension) {
  const std::string extension = extension_of(entry);
  if (extension == wanted_extension) return true;
  std::error_code unreadable;
  if (entry.is_symlink() || entry.file_size(unreadable) > max_file_bytes) return false;
  const bool may_be_source = std::set<std::string>{"", ".txt", ".c", ".cc", ".cpp", ".cuda"}.contains(extension) ||
                             entry.path().filename().string().find(wanted_extension) != std::string::npos;
  return may_be_source && !is_header(entry) && base::read_file(entry).find("__global__") != std::string::npos;
}

// Only headers in or under the attempt's folder, and so never another student's answer.
bool is_own_header(const fs::path& folder, const fs::path& name) {
  const fs::path file = folder / name;
  if (!is_header(name) || name.is_absolute() || !runner::is_inside(file.lexically_normal(), folder)) return false;
  std::error_code missing;
  const bool exists_behind_no_link = fs::canonical(file, missing) == file;
  return exists_behind_no_link && fs::file_size(file, missing) <= max_file_bytes;
}

void add_headers(const fs::path& folder, const fs::path& from, const std::string& text, Submission& submission) {
  for (const std::string_view line : base::split_lines(text)) {
    const std::vector<std::string_view> parts = base::split(line, '"');
    if (parts.size() < 2 || parts[0].find("include") == std::string_view::npos) continue;
    const fs::path name = (from.parent_path() / parts[1]).lexically_normal();
    if (submission.headers.size() == max_headers || submission.headers.contains(name)) continue;
    if (!is_own_header(folder, name)) continue;
    add_headers(folder, name, submission.headers[name] = base::read_file(folder / name), submission);
  }
}

Submission read_submission(const fs::directory_entry& entry, const fs::path& folder) {
  Submission submission{entry.path().lexically_relative(folder)};
  if (entry.is_symlink() || !entry.is_regular_file()) {
    submission.problem = "It is a link or a device, not a file.";
  } else if (entry.file_size() > max_file_bytes) {
    submission.problem = fmt::format("It is larger than the limit of {}.", base::format_bytes(max_file_bytes));
  } else {
    submission.text = base::read_file(entry);
    add_headers(entry.path().parent_path(), {}, submission.text, submission);
  }
  return submission;
}

}  // namespace

std::vector<Submission> find_submissions(const fs::path& given_folder, const std::string& extension,
                                         const std::vector<fs::path>& own_files) {
  if (!fs::is_directory(given_folder))
    throw Error(fmt::format("{} is not a folder; unpack the export first", given_folder.string()));
  const fs::path folder = fs::canonical(given_folder);
  std::vector<Submission> submissions;
  std::map<fs::path, bool> has_attempt;  // by first subfolder
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    const auto is_it = [&](const fs::path& own) { return fs::weakly_canonical(fs::absolute(own)) == entry->path(); };
    if (name.starts_with('.') || name == "__MACOSX" || std::ranges::any_of(own_files, is_it)) {
      entry.disable_recursion_pending();
      continue;
    }
    if (entry->is_directory() && !entry->is_symlink()) continue;
    const fs::path relative = entry->path().lexically_relative(folder);
    const size_t count = submissions.size();
    try {
      if (is_attempt(*entry, extension)) submissions.push_back(read_submission(*entry, folder));
    } catch (const std::system_error& error) {
      submissions.push_back(
          {.name = relative, .problem = fmt::format("It cannot be read: {}.", error.code().message())});
    }
    if (entry.depth() > 0) has_attempt[*relative.begin()] |= submissions.size() != count;
  }
  const std::string no_attempt =
      fmt::format("This folder holds no {}.", extension == ".py" ? "Python script" : "CUDA source file");
  for (const auto& [subfolder, has_one] : has_attempt) {
    if (!has_one) submissions.push_back({.name = subfolder, .problem = no_attempt});
  }
  std::ranges::sort(submissions, {}, &Submission::name);
  return submissions;
}

}  // namespace stridelab::course
