#include "replay/cursor.hpp"

#include <atomic>
#include <ranges>

#include "model/layout.hpp"
#include "replay/stepping.hpp"

namespace stridelab::replay {
namespace {

constexpr size_t max_neighbour_arrays = 4;  // shown beside a new allocation

uint64_t new_revision() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

bool runs_line(const Recording& recording, const Span& span, const trace::SourceLocation& line) {
  if (recording.call(span.call).location == line) return true;
  return span.launch != nullptr && std::ranges::any_of(span.launch->kernel().sites, [&](const trace::Site& site) {
           return trace::passes_through(site, line);
         });
}

bool has_effect_to_draw(const trace::Call& call) {
  using trace::CallKind;
  const bool moves_no_data = call.kind == CallKind::free || call.kind == CallKind::synchronize ||
                             call.kind == CallKind::other || call.kind == CallKind::ordering;
  return !moves_no_data && !call.error_inherited;
}

// Or else the first launch. Null if there is none.
const LaunchIndex* last_launch_before(const Recording& recording, trace::CallIndex call) {
  const std::vector<LaunchIndex>& launches = recording.launches();
  if (launches.empty()) return nullptr;
  const auto next = std::ranges::lower_bound(launches, call, {}, &LaunchIndex::call);
  return &*(next == launches.begin() ? next : std::prev(next));
}

void add_once(std::vector<ArrayId>& arrays, ArrayId array) {
  if (array != none && std::ranges::find(arrays, array) == arrays.end()) arrays.push_back(array);
}

// Inputs, then shared memory, then outputs: the way that data flows.
std::vector<ArrayId> arrays_of_launch(const Recording& recording, const LaunchIndex& launch) {
  std::vector<ArrayId> arrays;
  for (const auto& [array, use] : launch.arrays()) arrays.push_back(array);
  std::ranges::stable_sort(arrays, {}, [&](ArrayId array) {
    return recording.shape(array).array.is_shared() ? 1 : launch.use_of(array)->written ? 2 : 0;
  });
  return arrays;
}

// Where later copies have put the results belongs in the picture too, as long as all of it stays readable.
void add_results(const Recording& recording, trace::CallIndex subject, trace::CallIndex done,
                 std::vector<ArrayId>& arrays) {
  constexpr uint64_t max_cells = 150;
  uint64_t cells = 0;
  for (const ArrayId array : arrays) cells += model::cell_count(recording.shape(array));
  for (trace::CallIndex index = subject + 1; index < done && cells <= max_cells; ++index) {
    const trace::Call& call = recording.call(index);
    if (call.kind != trace::CallKind::copy || call.destination.allocation == none) continue;
    cells += model::cell_count(recording.shape(call.destination.allocation));
    if (cells <= max_cells) add_once(arrays, call.destination.allocation);
  }
}

}  // namespace

Cursor::Cursor(std::shared_ptr<const Recording> recording) : recording_(std::move(recording)) { update(true); }

void Cursor::seek(Tick tick) {
  tick = std::min(tick, timeline().last());
  if (tick == tick_) return;
  if (timeline().span_at(tick) != span()) finding_.reset();
  tick_ = tick;
  update(false);
}

bool Cursor::step(StepUnit unit, int direction) {
  const Tick before = tick_;
  seek(next_tick(*this, unit, direction));
  return tick_ != before;
}

void Cursor::select(Selection selection) {
  selection_ = std::move(selection);
  update(true);
}

void Cursor::select_line(const trace::SourceLocation& line) {
  const auto distance = [&](const Span& candidate) {
    return tick_ < candidate.first ? candidate.first - tick_ : tick_ - std::min(tick_, candidate.last);
  };
  const Span* nearest = nullptr;
  for (const Span& candidate : timeline().spans()) {
    if ((nearest == nullptr || distance(candidate) < distance(*nearest)) && runs_line(*recording_, candidate, line)) {
      nearest = &candidate;
    }
  }
  if (nearest != nullptr && nearest != span()) seek(nearest->last);
  select(Selection::of_line(line));
}

void Cursor::set_focus(const Access& access) {
  focus_ = access;
  revision_ = new_revision();
}

void Cursor::show_finding(size_t index) {
  const model::Finding& found = recording_->findings()[index];
  seek(timeline().tick_of(found.moment));
  const ArrayId array = found.array ? recording_->id_of(*found.array) : none;
  if (found.thread && found.kind != model::FindingKind::wrong_value) {
    select(Selection::of_thread(*found.thread));
  } else if (array != none && span() != nullptr && span()->launch != nullptr) {
    select(Selection::of_cell(array, cell_start(recording_->shape(array), found.offset_bytes), block()));
  } else {
    select({});
  }
  finding_ = index;
}

void Cursor::show_finding_in_full(size_t index) {
  show_finding(index);
  const std::optional<Access> first = focus_;
  if (span() != nullptr) seek(span()->last);
  if (first) set_focus(*first);
}

void Cursor::show_overview() {
  const std::vector<model::Finding>& findings = recording_->findings();
  const auto telling = std::ranges::find_if(findings, [this](const model::Finding& found) {
    return found.severity != model::Severity::note ||
           (recording_->launch_of(found.moment.call) != nullptr && !model::is_symptom(found.kind));
  });
  if (telling != findings.end()) return show_finding_in_full(telling - findings.begin());
  const auto busiest = std::ranges::max_element(recording_->launches(), {}, [this](const LaunchIndex& launch) {
    return std::pair(!recording_->trace().is_folded(recording_->call(launch.call())), launch.size());
  });
  seek(busiest != recording_->launches().end() ? timeline().tick_of({busiest->call()}) : timeline().last());
  select({});
}

void Cursor::update(bool selection_changed) {
  const Progress now = progress();
  const LaunchIndex* launch = last_launch_before(*recording_, span() != nullptr ? span()->call + 1 : now.calls);
  if (launch != launch_) touches_.clear();
  if (launch != nullptr && (launch != launch_ || selection_changed)) {
    highlight_ = Highlight(*recording_, *launch, selection_);
  }
  launch_ = launch;
  if (launch != nullptr) {
    events_done_ = now.calls > launch->call() ? launch->size() : now.calls == launch->call() ? now.events : 0;
  }
  subject_ = find_subject();
  focus_ = find_focus();
  revision_ = new_revision();
}

trace::CallIndex Cursor::find_subject() const {
  if (tick_ == 0) return none;
  if (span() != nullptr && has_effect_to_draw(recording_->call(span()->call))) return span()->call;
  const trace::CallIndex done = progress().calls;
  const bool has_launched = launch_ != nullptr && launch_->call() < done;
  for (trace::CallIndex call = done; call-- > (has_launched ? launch_->call() : 0);) {
    if (!model::operands_of(recording_->call(call)).empty()) return call;
  }
  if (has_launched) return launch_->call();
  for (trace::CallIndex call = done; call-- > 0;) {
    if (recording_->call(call).is_transfer()) return call;
  }
  return none;
}

std::optional<Access> Cursor::find_focus() const {
  if (launch_ == nullptr) return std::nullopt;
  if (!selection_) {
    if (!event() || !launch_->event(*event()).is_access() || launch_->event(*event()).lanes == 0) return std::nullopt;
    return launch_->access(*event(), std::countr_zero(launch_->event(*event()).lanes));
  }
  const std::vector<Lanes>& accesses = highlight_.accesses();
  if (accesses.empty()) return std::nullopt;
  const auto next = first_from(accesses, events_done_);
  const Lanes& latest = *(next == accesses.begin() ? next : std::prev(next));
  return launch_->access(latest.event, std::countr_zero(latest.mask));
}

std::optional<EventId> Cursor::event() const {
  const Progress now = progress();
  return now.events > 0 ? std::optional(now.events - 1) : std::nullopt;
}

uint32_t Cursor::block() const {
  if (selection_.is_threads()) return selection_.block;
  if (selection_.kind == Selection::Kind::cell && recording_->shape(selection_.array).array.is_shared()) {
    return selection_.block;
  }
  if (event()) return launch_->event(*event()).block;
  if (focus_) return focus_->thread.block;
  return launch_ != nullptr && launch_->size() > 0 ? launch_->event(0).block : 0;
}

trace::SourceLocation Cursor::line() const {
  if (selection_.kind == Selection::Kind::line) return selection_.line;
  const bool in_launch = launch_ != nullptr && subject_ == launch_->call();
  if (finding_ && !(in_launch && focus_)) return recording_->findings()[*finding_].location;
  if (event() && (!selection_ || !launch_->event(*event()).is_access())) return launch_->site(*event()).location;
  if (focus_ && in_launch) return launch_->site(focus_->event).location;
  if (in_launch && (span() == nullptr || span()->launch != nullptr)) {
    return launch_->size() > 0 ? launch_->site(launch_->size() - 1).location : launch_->kernel().location;
  }
  if (span() != nullptr) return recording_->call(span()->call).location;
  return subject_ != none ? recording_->call(subject_).location : trace::SourceLocation{};
}

std::vector<ArrayId> Cursor::involved_arrays(bool with_launch) const {
  std::vector<ArrayId> arrays;
  if (launch_ != nullptr && (with_launch || subject_ == launch_->call()))
    arrays = arrays_of_launch(*recording_, *launch_);
  if (subject_ != none) {
    for (const TransferSide& side : sides_of(*recording_, recording_->call(subject_))) add_once(arrays, side.array);
    add_results(*recording_, subject_, progress().calls, arrays);
  }
  if (arrays.empty()) {
    for (const trace::Allocation& allocation : std::views::reverse(recording_->trace().allocations)) {
      if (!allocation.on_host() && exists(allocation.id)) arrays.insert(arrays.begin(), allocation.id);
      if (arrays.size() == max_neighbour_arrays) break;
    }
  }
  if (finding_ && recording_->findings()[*finding_].array) {
    add_once(arrays, recording_->id_of(*recording_->findings()[*finding_].array));
  }
  if (selection_.kind == Selection::Kind::cell && exists(selection_.array)) add_once(arrays, selection_.array);
  return arrays;
}

ArrayId Cursor::array_named(std::string_view name) const {
  ArrayId found = none;
  for (ArrayId array = 0; array < recording_->arrays().size(); ++array) {
    if (recording_->shape(array).name == name && (found == none || exists(array))) found = array;
  }
  return found;
}

bool Cursor::exists(ArrayId array) const {
  if (const trace::Allocation* allocation = recording_->allocation(array)) {
    return tick_ > 0 && allocation->first_call < (span() != nullptr ? span()->call + 1 : none);
  }
  return launch_ != nullptr && launch_->use_of(array) != nullptr && progress().calls >= launch_->call();
}

const MemoryImage& Cursor::values(ArrayId array) const {
  MemoryImage& image = values_.try_emplace(array, *recording_, array).first->second;
  if (!recording_->shape(array).array.is_shared()) {
    image.seek(progress());
  } else if (launch_ != nullptr) {
    image.seek_block(*launch_, block(), events_done_);
  }
  return image;
}

const TouchMap* Cursor::touches(ArrayId array) const {
  if (launch_ == nullptr || launch_->use_of(array) == nullptr) return nullptr;
  TouchMap& map = touches_.try_emplace(array, *recording_, *launch_, array).first->second;
  if (!recording_->shape(array).array.is_shared()) {
    map.seek(0, events_done_);
  } else if (const BlockUse* use = launch_->block(block())) {
    map.seek(use->begin, std::min(use->end, events_done_));
  } else {
    map.seek(0, 0);
  }
  return &map;
}

}  // namespace stridelab::replay
