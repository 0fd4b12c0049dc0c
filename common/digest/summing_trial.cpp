#include "digest/summing_trial.hpp"

#include <numeric>

namespace stridelab::digest {
namespace {

uint64_t hash_of(const trace::LanePattern& pattern) {
  uint64_t hash = 0;
  for (size_t lane = 0; lane < pattern.size(); lane += 2)
    hash = std::rotl(hash, 7) + base::hash_pair(pattern[lane] + (lane << 56), pattern[lane + 1]);
  return hash;
}

}  // namespace

class SummingTrial::Reader : public device::TrialReader {
 public:
  explicit Reader(SummingTrial& trial) : trial_(trial) {
    if (trial.sums_up_) summer = std::make_unique<BlockSummer>(trial.facts_);
  }

  bool start_task(uint64_t task) override {
    task_ = task;
    event_count_ = 0;
    return has_values_ = trial_.detail_.wants(task);
  }

  bool read(const trace::EventSpan& span) override {
    add_to_fingerprint(span);
    if (summer) summer->add(span, task_, event_count_);
    event_count_ += span.events.size();
    if (has_values_) trial_.detail_.add(task_, span);
    return has_values_ = trial_.detail_.wants(task_);
  }

  void end_task() override {
    if (summer) summer->end_task();
    trial_.events_by_task_[task_] = event_count_;
    if (has_values_) trial_.detail_.end_task(task_);
  }

  std::unique_ptr<BlockSummer> summer;
  uint64_t fingerprint = 0;

 private:
  // A sum, so that it is the same however the events are cut into batches and shared among workers.
  void add_to_fingerprint(const trace::EventSpan& span) {
    pattern_hashes_.resize(span.patterns.size());
    std::ranges::transform(span.patterns, pattern_hashes_.begin(), hash_of);
    uint64_t sum = 0, number = event_count_;
    for (const trace::Event& event : span.events) {
      const uint64_t where = event.address + (event.is_access() ? pattern_hashes_[event.pattern] : 0);
      const uint64_t when = base::hash_pair(uint64_t{event.block} << 32 | event.lanes, ++number << 8 | event.warp);
      sum += base::hash_pair(where, when + event.site);
    }
    fingerprint += sum;
  }

  SummingTrial& trial_;
  uint64_t task_ = 0, event_count_ = 0;
  bool has_values_ = false;
  std::vector<uint64_t> pattern_hashes_;
};

SummingTrial::SummingTrial(const LaunchFacts& facts, bool sums_up, DetailStream& detail, Hooks hooks)
    : facts_(facts), sums_up_(sums_up), detail_(detail), hooks_(std::move(hooks)) {}

SummingTrial::~SummingTrial() = default;

void SummingTrial::start(unsigned worker_count, uint64_t task_count) {
  readers_.resize(worker_count);
  events_by_task_.resize(task_count);
}

device::TrialReader& SummingTrial::make_reader(unsigned worker) {
  return *(readers_[worker] = std::make_unique<Reader>(*this));
}

bool SummingTrial::may_stand() {
  Outcome outcome{.event_count = std::reduce(events_by_task_.begin(), events_by_task_.end())};
  std::vector<BlockSummer*> summers;
  for (const std::unique_ptr<Reader>& reader : readers_) {
    if (!reader) continue;
    outcome.fingerprint += reader->fingerprint;
    summers.push_back(reader->summer.get());
  }
  if (sums_up_) {
    std::vector<uint64_t> events_before(events_by_task_.size());
    std::exclusive_scan(events_by_task_.begin(), events_by_task_.end(), events_before.begin(), uint64_t{0});
    try {
      outcome.sums = join(summers, facts_.launch.grid, events_before);
    } catch (const device::TrialFailed&) {
      return false;
    }
  }
  readers_.clear();
  return hooks_.judge(std::move(outcome));
}

}  // namespace stridelab::digest
