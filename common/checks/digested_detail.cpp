#include "checks/digested_detail.hpp"

#include <algorithm>
#include <utility>

#include "model/validation.hpp"
#include "trace/stream.hpp"

namespace stridelab::checks {

void DigestedDetail::add(trace::EventBatch&& batch, trace::CallIndex running) {
  const std::vector<trace::LaunchDetail>& launches = program_.trace.launches;
  const size_t launch =
      std::ranges::lower_bound(launches, batch.call, {}, &trace::LaunchDetail::call) - launches.begin();
  trace::require(launch < launches.size() && launches[launch].call == batch.call && !batch.events.empty(),
                 "events are of no launch");
  model::validate(batch, program_.launch(batch.call), program_.kernel(batch.call));
  if (is_digested(launch)) return keep(launch, std::move(batch));
  trace::require(batch.call == running, "a record is of a launch that is not running");
  if (batch.first_event == 0) forget_trial();  // this is a second one
  of_trial_.push_back(std::move(batch));
}

void DigestedDetail::accept_trial() {
  is_digested_.resize(program_.trace.launches.size());
  is_digested_.back() = true;
  for (trace::EventBatch& batch : std::exchange(of_trial_, {})) keep(is_digested_.size() - 1, std::move(batch));
}

void DigestedDetail::keep(size_t launch, trace::EventBatch&& batch) {
  const trace::Moment begin{batch.call, batch.first_event}, end{batch.call, batch.first_event + batch.events.size()};
  const bool is_in_turn = begin == kept_end_ || (begin.event == 0 && !keeper_.has_seen(launch));
  trace::require(is_in_turn && end.event <= program_.trace.launches[launch].dropped_events,
                 "events have come out of order");
  kept_end_ = end;
  keeper_.keep_events(launch, std::move(batch), false);
}

}  // namespace stridelab::checks
