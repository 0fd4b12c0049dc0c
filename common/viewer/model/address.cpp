#include "viewer/model/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "model/layout.hpp"
#include "viewer/model/option_values.hpp"

namespace stridelab::viewer {
namespace {

// These depend on one another, so an address has them together.
constexpr std::array place_fields{"side", "finding", "moment", "select"};

std::string moment_field(const replay::Timeline& timeline, replay::Tick tick) {
  const replay::Span* span = timeline.span_at(tick);
  if (span == nullptr) return tick == 0 ? "start" : "end";
  const std::string call = fmt::format("call:{}", span - timeline.spans().data() + 1);
  return tick == span->last ? call : fmt::format("{}:{}", call, tick - span->first);
}

// By its indices where those name it; padding, and shared memory beyond the first block, have only bytes.
std::string cell_field(const replay::Cursor& cursor) {
  const Selection& cell = cursor.selection();
  const model::ArrayShape& shape = cursor.recording().shape(cell.array);
  const model::Position at = model::position_of(shape, cell.offset_bytes);
  if (at.region != model::Region::cell || cell.block != 0 || cursor.array_named(shape.name) != cell.array ||
      shape.name.find(':') != std::string::npos) {
    return fmt::format("byte:{}:{}:{}", cell.array, cell.offset_bytes, cell.block);
  }
  return fmt::format("cell:{}{}{}:{}", shape.name, shape.rank == 3 ? fmt::format(":{}", at.slice) : "",
                     shape.rank >= 2 ? fmt::format(":{}", at.row) : "", at.col);
}

std::string line_field(const replay::Cursor& cursor) {
  const trace::SourceLocation& line = cursor.selection().line;
  const std::vector<trace::SourceFile>& sources = cursor.recording().trace().sources;
  const auto file = std::ranges::find(sources, line.file, &trace::SourceFile::name);
  if (file == sources.end()) return "none";
  return file == sources.begin() ? fmt::format("line:{}", line.line)
                                 : fmt::format("line:{}:{}", line.line, file - sources.begin());
}

std::string selection_field(const replay::Cursor& cursor) {
  const Selection& selection = cursor.selection();
  switch (selection.kind) {
    case Selection::Kind::thread:
      return fmt::format("thread:{}:{}", selection.block, selection.thread);
    case Selection::Kind::warp:
      return fmt::format("warp:{}:{}", selection.block, selection.warp());
    case Selection::Kind::block:
      return fmt::format("block:{}", selection.block);
    case Selection::Kind::cell:
      return cell_field(cursor);
    case Selection::Kind::line:
      return line_field(cursor);
    default:
      return "none";
  }
}

}  // namespace

std::string field(const Address& address, const std::string& name) {
  const auto found = address.find(name);
  return found != address.end() ? found->second : "";
}

std::string sizes_field(const course::Values& values) {
  return base::replace_all(base::replace_all(course::describe(values), "=", ":"), " ", ",");
}

course::Values sizes_in(const std::string& text) {
  std::vector<std::string> settings;
  for (const std::string_view setting : base::split(text, ','))
    settings.push_back(base::replace_all(setting, ":", "="));
  return course::parse_settings(settings);
}

Address address_of(const Stage& stage, const Address& opening) {
  if (stage.empty()) return {};
  const replay::Cursor& cursor = stage.cursor();
  Address address{{"moment", moment_field(cursor.timeline(), cursor.tick())},
                  {"select", selection_field(cursor)},
                  {"color", color_names[static_cast<size_t>(stage.color_by)]},
                  {"tab", tab_names[static_cast<size_t>(stage.tab)]}};
  if (stage.lead() != 0) address["side"] = "2";
  if (cursor.finding()) address["finding"] = std::to_string(*cursor.finding() + 1);

  const auto is_unchanged = [&](const char* name) { return field(address, name) == field(opening, name); };
  // A link to a prediction asks its question, even if the sender has seen the answer.
  const bool at_prediction =
      !opening.empty() && stage.quiz() &&
      (stage.hides_answer() || (cursor.tick() == stage.quiz()->answer_tick && is_unchanged("select")));
  if (at_prediction || std::ranges::all_of(place_fields, is_unchanged)) {
    for (const char* name : place_fields) address.erase(name);
  }
  for (const char* name : {"color", "tab"}) {
    if (is_unchanged(name)) address.erase(name);
  }
  return address;
}

void apply_address(const Address& address, Stage& stage) {
  const std::string moment = field(address, "moment"), selection = field(address, "select");
  if (!moment.empty() && !selection.empty()) {
    stage.take_lead(field(address, "side") == "2" ? stage.sides().size() - 1 : 0);
    stage.seek(0);  // lets go of any finding
  }
  if (address.contains("finding")) apply_options({.moment = "finding:" + address.at("finding")}, stage);
  apply_options({.as_images = address.contains("image"),
                 .moment = moment,
                 .selection = selection,
                 .color_by = field(address, "color"),
                 .tab = field(address, "tab")},
                stage);
  apply_options({.moment = moment}, stage);  // selecting a line may have moved it
}

}  // namespace stridelab::viewer
