#include "checks/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/quantities.hpp"
#include "checks/check_runner.hpp"
#include "checks/checks.hpp"
#include "checks/detail_keeper.hpp"
#include "checks/digest_reader.hpp"
#include "checks/digested_detail.hpp"
#include "checks/explain/review.hpp"
#include "checks/explain/shapes.hpp"
#include "checks/missing_records.hpp"
#include "checks/record_sizes.hpp"
#include "checks/studied_launches.hpp"
#include "model/live/counters.hpp"
#include "model/request_cost.hpp"
#include "model/validation.hpp"
#include "trace/stream.hpp"

namespace stridelab::checks {

class Recorder::Pipeline {
 public:
  Pipeline(RecorderOptions options, std::span<const ListedCheck> checks)
      : options_(std::move(options)), checks_(program_, checks) {}

  void add(trace::Record&& record);
  [[nodiscard]] bool is_full() const { return is_full_; }
  [[nodiscard]] trace::Digest::Answer answer() const { return answer_; }

  void operator()(trace::DeviceInfo&& device) { program_.trace.device = std::move(device); }
  void operator()(trace::Allocation&& allocation) {
    if (allocation.id == program_.trace.allocations.size()) record_bytes_ += kept_bytes(allocation);
    program_.add(std::move(allocation));
  }
  void operator()(trace::Kernel&& kernel) {
    record_bytes_ += kept_bytes(kernel);
    program_.add(std::move(kernel));
  }
  void operator()(trace::Crash&& crash) { program_.trace.crash = std::move(crash); }
  void operator()(trace::Stop&& stop) { program_.trace.stop = std::move(stop); }
  void operator()(trace::Module&& module) {
    record_bytes_ += sizeof(module) + module.ptx.size();
    program_.trace.modules.push_back(std::move(module));
  }
  void operator()(trace::Unchecked&& unchecked) {
    record_bytes_ += sizeof(unchecked) + unchecked.what.size() + unchecked.location.file.size();
    program_.trace.unchecked.push_back(std::move(unchecked));
  }
  void operator()(trace::Exit /*exit*/) { program_.trace.reached_exit = true; }
  void operator()(trace::SourceFile&& /*source*/) {}  // they come with the Ending
  void operator()(trace::Call&& call);
  void operator()(trace::EventBatch&& batch);
  void operator()(trace::Digest&& digest);
  void operator()(trace::Detail&& detail) {
    digested_detail_.add(std::move(detail.batch), running_ ? running_->call : trace::none);
  }
  void operator()(trace::Headway /*headway*/) {}
  void operator()(trace::LaunchEnd&& end);

  Run finish(Ending ending);

 private:
  // Work is counted in events.
  static constexpr uint64_t least_work_between_measurements = 4096, work_of_a_record = 16;
  // What can be done without has a part of the budget each, and then stops growing while the program goes on.
  static constexpr uint64_t parts_of_budget = 8;

  void require_running(trace::CallIndex call) const;
  void tally(const Requests& requests);
  bool has_new_sightings();
  void end_launch(bool cut_short);
  bool has_outgrown_budget();
  void infer_shapes(Review& review);

  RecorderOptions options_;
  Program program_;
  Results results_;
  Resolver resolver_{program_};
  Profiler profiler_;
  ShapeClues shape_clues_{program_, options_.max_record_bytes / parts_of_budget};
  StudiedLaunches studied_{program_, options_.max_record_bytes / parts_of_budget};
  DetailKeeper detail_keeper_{options_};
  DigestedDetail digested_detail_{program_, detail_keeper_};
  CheckRunner checks_;
  DigestReader digests_{program_, checks_, profiler_};

  std::shared_ptr<LaunchProfile> running_;  // null between launches
  uint64_t next_event_ = 0;
  uint32_t latest_block_ = 0;
  uint64_t sightings_ = 0;

  trace::Digest::Answer answer_ = trace::Digest::Answer::refused;

  uint64_t record_bytes_ = 0, site_counter_bytes_ = 0, state_bytes_ = 0, work_since_measured_ = 0;
  bool is_full_ = false;
};

void Recorder::Pipeline::operator()(trace::Call&& call) {
  if (running_) end_launch(true);
  trace::Trace& trace = program_.trace;
  const auto index = static_cast<trace::CallIndex>(trace.calls.size());
  program_.add(std::move(call));
  trace::Call& added = trace.calls.back();
  checks_.for_each([&](Check& check) { check.on_call(index, added); });
  detail_keeper_.keep_data(added, trace);
  record_bytes_ += kept_bytes(added);
  if (!starts_kernel(added)) return;

  const size_t site_count = program_.kernel(index).sites.size();
  trace.launches.push_back({.call = index, .end = {.call = index}});
  results_.launches.push_back({.call = index, .by_site = std::vector<Counters>(site_count)});
  record_bytes_ += sizeof(trace::LaunchDetail) + sizeof(LaunchSummary);
  running_ = profiler_.start(index, added.launch, site_count);
  next_event_ = latest_block_ = 0;
  checks_.for_each([&](Check& check) { check.on_launch_start(running_); });
}

void Recorder::Pipeline::require_running(trace::CallIndex call) const {
  if (!running_ || running_->call != call) throw trace::FormatError("a record is of a launch that is not running");
}

void Recorder::Pipeline::operator()(trace::EventBatch&& batch) {
  require_running(batch.call);
  validate(batch, program_.launch(batch.call), program_.kernel(batch.call));
  if (batch.events.empty()) return;
  digested_detail_.forget_trial();
  if (digested_detail_.is_digested() || batch.first_event < next_event_ || batch.events.front().block < latest_block_) {
    throw trace::FormatError("events have come out of order");
  }
  next_event_ = batch.first_event + batch.events.size();
  latest_block_ = batch.events.back().block;

  resolver_.for_each_stretch(batch, [&](const Requests& requests) {
    tally(requests);
    profiler_.add(requests);
    checks_.for_each_reader([&](RequestCheck& check) { check.on_requests(requests); });
  });
  work_since_measured_ += batch.events.size();
  program_.trace.launches.back().dropped_events += batch.events.size();
  detail_keeper_.keep_events(program_.trace.launches.size() - 1, std::move(batch), has_new_sightings());
}

bool Recorder::Pipeline::has_new_sightings() {
  uint64_t count = 0;
  checks_.for_each_reader([&](const RequestCheck& check) { count += check.sightings(); });
  return std::exchange(sightings_, count) < count;
}

void Recorder::Pipeline::operator()(trace::Digest&& digest) {
  require_running(digest.head.call);
  trace::require(next_event_ == 0 && !digested_detail_.is_digested(), "a launch has come twice");
  answer_ = digests_.take(digest, running_, results_.launches.back().by_site);
  if (answer_ == trace::Digest::Answer::refused) {
    digested_detail_.forget_trial();
    return trace::require(digest.head.awaits_answer != 0, "a launch that needs its events has gone by without them");
  }
  program_.trace.launches.back().dropped_events = next_event_ = digest.head.event_count;
  digested_detail_.accept_trial();
}

void Recorder::Pipeline::tally(const Requests& requests) {
  std::vector<Counters>& by_site = results_.launches.back().by_site;
  const std::vector<trace::Site>& sites = program_.kernel(requests.batch.call).sites;
  for (const trace::Event& event : requests.events) {
    if (event.is_access() && !event.faulted && !sites[event.site].is_emulated) {
      count_request(requests.batch, event, resolver_.whole(event), by_site[event.site]);
    }
  }
  for (const Request& request : requests.all) {
    if (request.reach != Reach::inside || !request.event->writes() || request.is_shared()) continue;
    ByteSet& stored = program_.arrays[request.array].stored;
    request.for_each_range([&](uint64_t begin, uint64_t end) { stored.add(begin, end); });
  }
}

void Recorder::Pipeline::operator()(trace::LaunchEnd&& end) {
  require_running(end.call);
  const bool cut_short = !end.succeeded() || end.events_lost;
  program_.trace.launches.back().end = std::move(end);
  end_launch(cut_short);
}

void Recorder::Pipeline::end_launch(bool cut_short) {
  LaunchSummary& summary = results_.launches.back();
  for (const Counters& counters : summary.by_site) summary.total += counters;
  site_counter_bytes_ += summary.by_site.size() * sizeof(Counters);
  uint64_t& event_count = program_.trace.launches.back().end.event_count;
  event_count = std::max(event_count, next_event_);
  running_->cut_short = cut_short;
  for (const Use& use : running_->uses) program_.arrays[use.first.array].used = true;

  const ProfilePointer profile = std::exchange(running_, nullptr);
  // A library's way through an array says nothing about its shape, and is not the user's to mend.
  if (!program_.kernel(profile->call).is_from_library()) {
    shape_clues_.add(profile);
    studied_.add(profile);
  }
  checks_.for_each([&](Check& check) { check.on_launch_end(profile); });
  digested_detail_.forget_trial();
  detail_keeper_.end_launch(has_new_sightings() || cut_short);
}

bool Recorder::Pipeline::has_outgrown_budget() {
  // A measurement looks at every array, so there is at least that much other work between two.
  if (work_since_measured_ >= least_work_between_measurements + program_.arrays.size()) {
    work_since_measured_ = state_bytes_ = 0;
    for (const Array& array : program_.arrays) state_bytes_ += array.stored.size_bytes();
    checks_.for_each([&](const Check& check) { state_bytes_ += check.state_bytes(); });
  }
  return record_bytes_ + site_counter_bytes_ + state_bytes_ + profiler_.held_bytes() + shape_clues_.size_bytes() >
         options_.max_record_bytes;
}

void Recorder::Pipeline::add(trace::Record&& record) {
  if (is_full_) return;
  std::visit(*this, std::move(record));
  work_since_measured_ += work_of_a_record;
  trace::Trace& trace = program_.trace;
  if (trace.reached_exit || trace.stop || !has_outgrown_budget()) return;
  is_full_ = true;
  trace.stop = {
      trace::Stop::Cause::limit,
      fmt::format("the program made {} and used {}, and the records of them fill the {} that they may take",
                  base::counted(trace.calls.size(), "CUDA call"), base::counted(program_.arrays.size(), "array"),
                  base::format_bytes(options_.max_record_bytes)),
      trace.calls.empty() ? trace::SourceLocation() : trace.calls.back().location,
      "if that is no endless loop, raise --max-records"};
}

void Recorder::Pipeline::infer_shapes(Review& review) {
  try {
    results_.arrays = shape_clues_.infer();
  } catch (const std::exception& error) {
    results_.arrays = shape_clues_.flat_shapes();
    review.omit(CheckRunner::describe_failure("Working out the shapes of the arrays", error));
  }
  for (const ShapeOverride& wanted : options_.shapes) {
    try {
      apply_shape_override(wanted, results_.arrays);
    } catch (const std::invalid_argument& refusal) {
      review.add({.finding = {.kind = FindingKind::shape, .severity = Severity::note, .message = refusal.what()}});
    }
  }
}

Run Recorder::Pipeline::finish(Ending ending) {
  if (running_) end_launch(true);
  trace::Trace& trace = program_.trace;
  trace.program = std::move(ending.program);
  trace.arguments = std::move(ending.arguments);
  trace.sources = std::move(ending.sources);
  trace.exit_code = ending.exit_code;
  trace.output = std::move(ending.output);
  if (!trace.stop) trace.stop = std::move(ending.stop);
  state_missing_records(trace, results_);
  std::vector<std::string> dropped_detail = detail_keeper_.finish(trace);

  Review review(program_, studied_.profiles(), results_);
  infer_shapes(review);
  checks_.for_each([&](Check& check) { check.report(review); });
  for (Finding& note : ending.notes) review.add({.finding = std::move(note)});
  for (const std::string& failure : checks_.failures()) review.omit(failure);
  for (const std::optional<std::string>& sentence : {studied_.omission(), shape_clues_.omission()}) {
    if (sentence) results_.omissions.push_back(*sentence);
  }
  for (std::string& sentence : dropped_detail) results_.omissions.push_back(std::move(sentence));
  results_.covers_waits = true;
  results_.findings = review.conclude();
  return {std::move(trace), std::move(results_)};
}

Recorder::Recorder(RecorderOptions options) : Recorder(std::move(options), all_checks) {}

Recorder::Recorder(RecorderOptions options, std::span<const ListedCheck> checks)
    : pipeline_(std::make_unique<Pipeline>(std::move(options), checks)) {}

Recorder::~Recorder() = default;

void Recorder::add(trace::Record&& record) { pipeline_->add(std::move(record)); }

trace::Digest::Answer Recorder::answer() const { return pipeline_->answer(); }

bool Recorder::is_full() const { return pipeline_->is_full(); }

Run Recorder::finish(Ending ending) { return pipeline_->finish(std::move(ending)); }

}  // namespace stridelab::checks
