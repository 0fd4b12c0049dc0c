#include "viewer/model/stage.hpp"

#include "model/layout.hpp"
#include "replay/comparison.hpp"

namespace stridelab::viewer {
namespace {

constexpr size_t max_visible_arrays = 12;
constexpr uint64_t max_cells_in_a_quiz = 250;

Tab tab_for(course::View view) {
  switch (view) {
    case course::View::memory:
      return Tab::bytes;
    case course::View::sectors:
    case course::View::banks:
      return Tab::sectors;
    case course::View::plot:
      return Tab::costs;
    case course::View::why:
      return Tab::why;
    case course::View::lines:
      return Tab::lines;
    default:
      return Tab::explain;
  }
}

// The tab that tells most about where a run opens.
Tab opening_tab(const replay::Cursor& cursor) {
  if (cursor.finding()) {
    using Kind = model::FindingKind;
    const Kind kind = cursor.recording().findings()[*cursor.finding()].kind;
    if (kind == Kind::uncoalesced || kind == Kind::bank_conflict) return Tab::sectors;
    if (kind == Kind::wrong_value || kind == Kind::unused_input) return Tab::why;
  }
  const bool is_timed = cursor.launch() != nullptr && cursor.launch()->detail().end.timing;
  return is_timed ? Tab::costs : Tab::explain;
}

void add_evidence_arrays(const Evidence& known, const replay::Cursor& shown, std::vector<ArrayId>& arrays) {
  const auto add_arrays_of = [&](const std::vector<flow::Cell>& cells) {
    for (const flow::Cell& cell : cells) {
      if (std::ranges::count(arrays, cell.array) == 0 && shown.exists(cell.array)) arrays.push_back(cell.array);
    }
  };
  add_arrays_of(known.sources);
  if (known.expected_sources) add_arrays_of(*known.expected_sources);
  if (!known.origin.store) add_arrays_of(known.reached);
}

ColorBy color_for(course::Colouring colouring) {
  switch (colouring) {
    case course::Colouring::thread:
      return ColorBy::thread;
    case course::Colouring::warp:
      return ColorBy::warp;
    case course::Colouring::block:
      return ColorBy::block;
    case course::Colouring::order:
      return ColorBy::order;
    case course::Colouring::touches:
      return ColorBy::touches;
    case course::Colouring::value:
      return ColorBy::value;
    default:
      return ColorBy::access;
  }
}

}  // namespace

void Stage::show(std::vector<Side> sides, bool keep_place) {
  if (sides.size() == 2) {
    sides[0].differing_lines = replay::differing_lines(sides[0].cursor.recording(), sides[1].cursor.recording());
    sides[1].differing_lines = replay::differing_lines(sides[1].cursor.recording(), sides[0].cursor.recording());
  }
  if (keep_place && !empty()) {
    replay::follow(cursor(), sides.front().cursor);
  } else {
    sides.front().cursor.show_overview();
    if (tab == Tab::explain) tab = opening_tab(sides.front().cursor);
    visibility_.clear();
    emphases.lines.clear();
    emphases.arrays.clear();
    emphases.hides_findings = false;
  }
  sides_ = std::move(sides);
  lead_ = 0;
  playing_ = 0;
  quiz_.reset();
  advance(0);
}

void Stage::show(SharedRecording recording, bool keep_place) {
  std::vector<Side> sides;
  sides.push_back({replay::Cursor(std::move(recording))});
  show(std::move(sides), keep_place);
}

void Stage::clear() {
  sides_.clear();
  lead_ = 0;
  playing_ = 0;
  quiz_.reset();
}

void Stage::take_lead(size_t side) {
  if (side == lead_) return;
  lead_ = side;
  playing_ = 0;
  quiz_.reset();
}

void Stage::advance(double seconds) {
  if (empty()) return;
  if (playing_ != 0) {
    playback_seconds_ += seconds * speed * playing_;
    cursor().seek(cursor().timeline().tick_at(playback_seconds_));
    if (cursor().tick() == (playing_ > 0 ? cursor().timeline().last() : 0)) playing_ = 0;
  }
  if (sides_.size() == 2 && cursor().revision() != followed_revision_) {
    replay::follow(cursor(), sides_[1 - lead_].cursor);
    followed_revision_ = cursor().revision();
  }
}

void Stage::pick(size_t side, const Selection& selection) {
  take_lead(side);
  if (hides_answer()) quiz_.reset();
  if (selection == cursor().selection()) {
    cursor().select({});
  } else if (selection.kind == Selection::Kind::line) {
    playing_ = 0;
    cursor().select_line(selection.line);
  } else {
    cursor().select(selection);
  }
}

void Stage::pick_cell(size_t side, ArrayId array, int64_t offset_bytes) {
  if (hides_answer()) {
    if (side == lead_ && array == quiz_->array) quiz_->guess = offset_bytes;
    return;
  }
  const replay::Cursor& picked = sides_[side].cursor;
  const bool shared = picked.recording().shape(array).array.is_shared();
  const flow::Cell cell{array, offset_bytes, shared ? picked.block() : 0};
  if (tab == Tab::why && side == lead_) {
    const flow::Origin& origin = evidence(side).origin;
    for (const std::vector<flow::Source>* sources : {&origin.sources, &origin.through}) {
      const auto source = std::ranges::find(*sources, cell, &flow::Source::cell);
      if (source != sources->end()) return follow_back(*source);
    }
  }
  pick(side, Selection::of_cell(array, offset_bytes, cell.block));
}

void Stage::follow_back(flow::Source source) {
  seek(cursor().timeline().tick_of(investigator(lead_).moment_of_writing(source)));
  cursor().select(Selection::of_cell(source.cell.array, source.cell.offset_bytes, source.cell.block));
}

Investigator& Stage::investigator(size_t side) const {
  std::shared_ptr<Investigator>& kept = sides_[side].investigator;
  if (!kept) kept = std::make_shared<Investigator>(sides_[side].cursor.recording().run());
  return *kept;
}

const Evidence& Stage::evidence(size_t side) const {
  static const Evidence nothing;
  return playing_ != 0 || hides_answer() ? nothing : investigator(side).evidence(sides_[side].cursor);
}

void Stage::show_finding(size_t index) {
  playing_ = 0;
  quiz_.reset();
  cursor().show_finding(index);
}

void Stage::show_step(const course::Step& step, const course::Focus& focus) {
  take_lead(0);
  playing_ = 0;
  quiz_.reset();
  visibility_.clear();
  tab = tab_for(step.view);
  color_by = color_for(step.colouring);
  as_images = step.view == course::View::image;
  shows_indices = step.shows_indices;
  cursor().seek(0);  // lets go of any finding that was shown
  if (focus.finding) {
    cursor().show_finding_in_full(*focus.finding);
  } else {
    cursor().select({});
    // A step that names no moment is about the whole run, and its end shows the kernel's work beside the result.
    const bool timed = !step.at.call.empty() || step.at.line != 0 || focus.block || step.view == course::View::copy;
    cursor().seek(timed ? cursor().timeline().tick_of(focus.moment) : cursor().timeline().last());
  }
  if (!focus.finding || step.block || step.thread || step.warp || step.cell) select_focus(focus);
  if (focus.array) set_visible(recording().shape(recording().id_of(*focus.array)).name, true);
  if (step.prediction && !focus.answer.empty()) start_quiz(focus);
  if (quiz_ && step.prediction->hides_thread) cursor().select({});
  emphases.lines = step.lines;
  emphases.arrays = step.arrays;
  emphases.arrays_call = cursor().subject();
  emphases.hides_findings = step.hides_findings;
  step_line_ = step.line != 0 && focus.line ? *focus.line : trace::SourceLocation{};
  step_revision_ = cursor().revision();
  advance(0);
}

void Stage::select_focus(const course::Focus& focus) {
  if (focus.block) {
    cursor().select(focus.thread ? Selection::of_thread({*focus.block, *focus.thread})
                    : focus.warp ? Selection::of_warp(*focus.block, *focus.warp)
                                 : Selection::of_block(*focus.block));
  } else if (focus.cell) {
    const ArrayId array = recording().id_of(focus.cell->array);
    cursor().select(Selection::of_cell(array, replay::cell_start(recording().shape(array), focus.cell->offset_bytes)));
  } else if (focus.line && shows_threads(cursor()) &&
             !replay::accesses_of(recording(), *cursor().launch(), Selection::of_line(*focus.line)).empty()) {
    cursor().select(Selection::of_line(*focus.line));
  }
}

void Stage::start_quiz(const course::Focus& focus) {
  Quiz quiz{.array = recording().id_of(focus.answer.front().array),
            .answer_tick = cursor().timeline().tick_of(focus.answer_moment)};
  for (const course::Cell& cell : focus.answer) {
    quiz.answers.push_back(replay::cell_start(recording().shape(quiz.array), cell.offset_bytes));
  }
  cursor().seek(cursor().timeline().span_of(focus.launch)->first);
  quiz.thread = cursor().selection();
  quiz_ = std::move(quiz);
}

void Stage::reveal() {
  if (!hides_answer()) return;
  quiz_->revealed = true;
  cursor().seek(quiz_->answer_tick);
  if (!cursor().selection()) cursor().select(quiz_->thread);
  step_revision_ = cursor().revision();
}

void Stage::reshape(size_t side, ArrayId array, const model::ShapeOverride& shape) {
  replay::Cursor& old = sides_[side].cursor;
  model::apply_shape_override(shape, old.recording().shared_run()->results.arrays[array]);
  replay::Cursor fresh(std::make_shared<replay::Recording>(old.recording().shared_run()));
  fresh.seek(old.tick());
  if (old.selection().kind != Selection::Kind::cell) fresh.select(old.selection());
  old = std::move(fresh);
  sides_[side].images.clear();
  quiz_.reset();
}

void Stage::seek(replay::Tick tick) {
  playing_ = 0;
  reveal();
  cursor().seek(tick);
}

void Stage::step(int direction) {
  playing_ = 0;
  reveal();
  cursor().step(step_unit, direction);
}

void Stage::play(int direction) {
  playing_ = direction;
  if (direction == 0) return;
  if (hides_answer()) quiz_->revealed = true;
  const replay::Tick last = cursor().timeline().last();
  if (cursor().tick() == (direction > 0 ? last : 0)) cursor().seek(direction > 0 ? 0 : last);
  playback_seconds_ = cursor().timeline().seconds_at(cursor().tick());
}

std::vector<ArrayId> Stage::visible_arrays(size_t side) const {
  const replay::Cursor& shown = sides_[side].cursor;
  std::vector<ArrayId> arrays = shown.involved_arrays(shows_threads(shown));
  const bool is_narrowed = !emphases.arrays.empty() && cursor().subject() == emphases.arrays_call &&
                           (tab != Tab::why || is_as_step_left_it());
  if (is_narrowed) {
    arrays.clear();
    for (const std::string& name : emphases.arrays) arrays.push_back(shown.array_named(name));
    std::erase(arrays, none);
  } else if (hides_answer() && side == lead_) {  // the cell to be clicked must be large enough
    uint64_t cells = 0;
    for (const ArrayId array : arrays) cells += model::cell_count(shown.recording().shape(array));
    if (cells > max_cells_in_a_quiz) arrays = {quiz_->array};
  }
  if (tab == Tab::why && !is_narrowed) add_evidence_arrays(evidence(side), shown, arrays);
  for (const auto& [name, visible] : visibility_) {
    const auto named = [&](ArrayId array) { return shown.recording().shape(array).name == name; };
    if (!visible) {
      std::erase_if(arrays, named);
    } else if (std::ranges::none_of(arrays, named)) {
      const ArrayId array = shown.array_named(name);
      if (array != none) arrays.push_back(array);
    }
  }
  if (arrays.size() > max_visible_arrays) arrays.resize(max_visible_arrays);
  return arrays;
}

bool Stage::shows_threads(const replay::Cursor& shown) const {
  if (shown.launch() == nullptr) return false;
  if (shown.subject() == shown.launch()->call() || shown.selection().is_threads()) return true;
  const bool about_threads = color_by != ColorBy::access && color_by != ColorBy::value;
  return about_threads && shown.events_done() > 0;
}

const std::optional<replay::ImageLayout>& Stage::image(size_t side, ArrayId array) const {
  const auto [entry, is_new] = sides_[side].images.try_emplace(array);
  if (is_new) entry->second = replay::image_layout(sides_[side].cursor.recording(), array);
  return entry->second;
}

trace::SourceLocation Stage::line() const {
  const std::optional<flow::ThreadState>& state = evidence(lead_).state;
  if (tab == Tab::why && state && state->line.line != 0) return state->line;
  return step_line_.line != 0 && cursor().revision() == step_revision_ ? step_line_ : cursor().line();
}

}  // namespace stridelab::viewer
