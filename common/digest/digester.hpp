// The program's side of digests. It chooses the launches to try, offers their digests, and remembers what was accepted.
#pragma once

#include <deque>
#include <set>

#include "device/device.hpp"
#include "digest/summing_trial.hpp"

namespace stridelab::digest {

struct Settings {
  uint64_t max_detail_bytes = 0;
  uint64_t plain_launch = 0;  // one that is not to be tried; the first is 1
  bool tries_all = false;     // even launches that are too small to gain
};

// The way to the process that checks.
struct Link {
  std::function<void(trace::Record&&)> send;                    // from any thread
  std::function<uint64_t(const trace::EventSpan&)> send_ahead;  // likewise: see trace::Detail::parcel
  std::function<trace::Digest::Answer(trace::Digest&&)> ask;
  // To be sent when the program ends, unless so many later launches are held that it is dropped.
  std::function<void(std::vector<trace::EventBatch>)> hold;
};

class Digester {
 public:
  struct Digested {
    device::LaunchResult result;
    const Summary& summary;  // until the next launch
  };

  Digester(Settings settings, Link link);

  // Every record of a call, and every batch of a launch that was not digested.
  void note(const trace::Call& call);
  void note(const trace::EventBatch& batch);

  // For the launch that was noted last. Nothing if it has not run, or was undone.
  std::optional<Digested> try_launch(device::Device& device, LaunchFacts facts, trace::CallIndex call);

 private:
  // A digest that was accepted.
  struct Slot {
    uint64_t key = 0, fingerprint = 0;
    Summary summary;
    bool may_repeat = true;                       // no launch with that key has differed from the one before
    std::optional<uint64_t> accepted_at_changes;  // while memory_changes_ stays so, a repeat needs no answer
  };
  // A kernel that was refused is left alone for a while, and for twice as long each time.
  struct Rest {
    uint64_t launches_left = 0, next_length = 0;
  };
  struct Attempt;

  bool is_worth_trying(const LaunchFacts& facts);
  std::optional<device::LaunchResult> hold_trial(const Attempt& attempt, bool sums_up);
  bool offer_repeat(const Attempt& attempt, const SummingTrial::Outcome& outcome);
  bool offer_sums(const Attempt& attempt, SummingTrial::Outcome&& outcome);
  bool ask(trace::Digest&& digest, Slot& slot) const;
  void spend_room(uint64_t size_bytes);

  Settings settings_;
  Link link_;
  uint64_t launch_count_ = 0, event_count_ = 0;
  uint64_t memory_changes_ = 0;  // calls that may have changed what the checks know of an array
  std::unordered_set<uint64_t> known_forms_;
  std::array<Slot, trace::Digest::slot_count> slots_;
  uint32_t slots_taken_ = 0;
  std::map<uint32_t, Rest> rests_;  // by kernel

  uint64_t detail_room_bytes_;
  bool has_dropped_detail_ = false;
  std::set<uint32_t> pictured_kernels_;
};

}  // namespace stridelab::digest
