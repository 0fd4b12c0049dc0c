#include "digest/digester.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "trace/detail_shares.hpp"

namespace stridelab::digest {
namespace {

// Of fewer blocks, nearly all would have to be shown whole.
constexpr uint64_t min_blocks = 16;
// Below both of these a run is over in a tenth of a second anyway.
constexpr uint64_t min_threads = 1 << 15, min_events_before = 1 << 18;
// They take 32 MiB or so. A program with more has data that decides its forms.
constexpr size_t max_known_forms = 1 << 20;

// Launches with the same key are likely to make the same accesses. Numbers are left out: a time step changes no
// address.
uint64_t key_of(const LaunchFacts& facts) {
  const trace::Launch& launch = facts.launch;
  uint64_t key = base::hash_pair(launch.kernel, launch.dynamic_shared_bytes);
  for (size_t axis = 0; axis < 3; ++axis)
    key = base::hash_pair(key, uint64_t{launch.grid.along(axis)} << 32 | launch.block.along(axis));
  for (size_t offset = 0; offset + sizeof(uint64_t) <= launch.arguments.size(); offset += sizeof(uint64_t)) {
    const auto word = base::load<uint64_t>(launch.arguments, offset);
    if (facts.array_at(word).size_bytes != 0) key = base::hash_pair(key, word);
  }
  return key;
}

}  // namespace

struct Digester::Attempt {
  device::Device& device;
  const LaunchFacts& facts;
  trace::CallIndex call;
  uint64_t key;
  uint32_t slot;
};

Digester::Digester(Settings settings, Link link)
    : settings_(settings), link_(std::move(link)), detail_room_bytes_(settings.max_detail_bytes) {}

void Digester::spend_room(uint64_t size_bytes) {
  has_dropped_detail_ = has_dropped_detail_ || size_bytes > detail_room_bytes_;
  detail_room_bytes_ -= std::min(detail_room_bytes_, size_bytes);
}

void Digester::note(const trace::Call& call) {
  using Kind = trace::CallKind;
  if (call.kind == Kind::launch && call.succeeded()) ++launch_count_;
  if (call.kind != Kind::launch && call.kind != Kind::synchronize && call.kind != Kind::ordering) ++memory_changes_;
  const uint64_t used_bytes = settings_.max_detail_bytes - detail_room_bytes_;
  uint64_t data_bytes = call.data.size();
  for (const trace::View& view : call.views) data_bytes += view.data.size();
  if (used_bytes + data_bytes <= trace::DetailShares(settings_.max_detail_bytes).copies_bytes) spend_room(data_bytes);
}

void Digester::note(const trace::EventBatch& batch) {
  event_count_ += batch.events.size();
  spend_room(span_of(batch).kept_bytes());
}

bool Digester::is_worth_trying(const LaunchFacts& facts) {
  const uint64_t blocks = facts.launch.grid.count();
  const bool is_large =
      blocks >= min_blocks && (blocks * facts.launch.block.count() >= min_threads || event_count_ >= min_events_before);
  if (launch_count_ == settings_.plain_launch || !(is_large || settings_.tries_all)) return false;
  if (!can_be_summed_up(facts.kernel)) return false;
  uint64_t& launches_left = rests_[facts.launch.kernel].launches_left;
  return std::exchange(launches_left, std::max<uint64_t>(launches_left, 1) - 1) == 0;
}

std::optional<Digester::Digested> Digester::try_launch(device::Device& device, LaunchFacts facts,
                                                       trace::CallIndex call) {
  if (!is_worth_trying(facts)) return std::nullopt;
  facts.known_forms = &known_forms_;
  const uint64_t key = key_of(facts);
  const auto known = std::ranges::find(slots_, key, &Slot::key);
  const uint32_t slot = known != slots_.end() ? known - slots_.begin() : slots_taken_ % slots_.size();
  const Attempt attempt{device, facts, call, key, slot};

  std::optional<device::LaunchResult> result;
  if (known != slots_.end() && known->may_repeat) {
    result = hold_trial(attempt, false);
    known->may_repeat = result.has_value();
  }
  if (!result) result = hold_trial(attempt, true);
  Rest& rest = rests_[facts.launch.kernel];
  if (!result) {
    rest = {rest.next_length, settings_.tries_all ? 0 : 2 * rest.next_length + 1};
    return std::nullopt;
  }
  rest = {};
  event_count_ += result->event_count;
  return Digested{std::move(*result), slots_[slot].summary};
}

// While all of a run's detail fits, all is sent. After that, only each kernel's first launch is, and the last ones.
std::optional<device::LaunchResult> Digester::hold_trial(const Attempt& attempt, bool sums_up) {
  const trace::DetailShares shares(settings_.max_detail_bytes);
  const uint32_t kernel = attempt.facts.launch.kernel;
  const uint64_t room_bytes = detail_room_bytes_;
  const bool is_held =
      has_dropped_detail_ && (pictured_kernels_.contains(kernel) || room_bytes < shares.last_part_bytes);
  const uint64_t whole_bytes = is_held ? shares.last_launches_bytes : room_bytes;
  const uint64_t part_bytes = is_held ? shares.last_part_bytes : shares.first_part_bytes;
  std::vector<trace::EventBatch> held;
  const auto hold = [&](trace::Detail&& piece) { held.push_back(std::move(piece.batch)); };
  DetailStream detail({whole_bytes, std::min(whole_bytes, part_bytes)}, attempt.call, attempt.facts.launch.grid.count(),
                      is_held ? DetailStream::Outlet{hold} : DetailStream::Outlet{link_.send, link_.send_ahead});
  uint64_t event_count = 0;
  SummingTrial trial(attempt.facts, sums_up, detail,
                     {.report = [&](uint64_t ended_blocks) { link_.send(trace::Headway{ended_blocks}); },
                      .judge =
                          [&](SummingTrial::Outcome&& outcome) {
                            event_count = outcome.event_count;
                            return sums_up ? offer_sums(attempt, std::move(outcome)) : offer_repeat(attempt, outcome);
                          }});
  std::optional<device::LaunchResult> result = attempt.device.try_launch(attempt.facts.launch, trial);
  detail.close();
  if (!result) return result;
  result->event_count = event_count;
  if (is_held) {
    link_.hold(std::move(held));
  } else {
    spend_room(detail.sent_bytes());
    has_dropped_detail_ = has_dropped_detail_ || !detail.is_whole();
    pictured_kernels_.insert(kernel);
  }
  return result;
}

bool Digester::ask(trace::Digest&& digest, Slot& slot) const {
  using Answer = trace::Digest::Answer;
  const Answer answer = link_.ask(std::move(digest));
  slot.accepted_at_changes = answer == Answer::accepted ? std::optional(memory_changes_) : std::nullopt;
  return answer != Answer::refused;
}

bool Digester::offer_repeat(const Attempt& attempt, const SummingTrial::Outcome& outcome) {
  Slot& slot = slots_[attempt.slot];
  if (outcome.fingerprint != slot.fingerprint) return false;
  // A script's arrays may have other strides each time.
  const bool must_ask = slot.accepted_at_changes != memory_changes_ || !attempt.facts.launch.given.empty();
  trace::Digest digest{{attempt.call, attempt.slot, outcome.event_count, true, must_ask}};
  if (must_ask) return ask(std::move(digest), slot);
  link_.send(std::move(digest));
  return true;
}

bool Digester::offer_sums(const Attempt& attempt, SummingTrial::Outcome&& outcome) {
  Joined& sums = *outcome.sums;
  for (trace::EventBatch& batch : sums.blocks) batch.call = attempt.call;
  Slot& slot = slots_[attempt.slot];
  const trace::Digest::Head head{attempt.call, attempt.slot, outcome.event_count, false, true};
  if (!ask({head, to_bytes(sums.summary), std::move(sums.blocks)}, slot)) return false;
  if (known_forms_.size() < max_known_forms) known_forms_.insert(sums.new_forms.begin(), sums.new_forms.end());
  const bool is_new = slot.key != attempt.key;
  if (is_new) ++slots_taken_;
  slot = {attempt.key, outcome.fingerprint, std::move(sums.summary), is_new || slot.fingerprint == outcome.fingerprint,
          slot.accepted_at_changes};
  return true;
}

}  // namespace stridelab::digest
