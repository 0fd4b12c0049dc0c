#include "replay/timeline.hpp"

namespace stridelab::replay {
namespace {

constexpr double edge_seconds = 0.15;  // for the start and for the end

double playback_seconds(const trace::Call& call, const LaunchIndex* launch) {
  constexpr double event_seconds = 0.5, shortest_launch_seconds = 3, longest_launch_seconds = 7;
  constexpr double call_seconds = 1.2, quiet_call_seconds = 0.6, implied_call_seconds = 0.15;
  if (launch != nullptr)
    return std::clamp(event_seconds * launch->size(), shortest_launch_seconds, longest_launch_seconds);
  // A script frees without saying so.
  if (call.kind == trace::CallKind::free && is_python(call.api)) return implied_call_seconds;
  const bool is_quiet = call.kind == trace::CallKind::free || call.kind == trace::CallKind::synchronize;
  return is_quiet ? quiet_call_seconds : call_seconds;
}

}  // namespace

Timeline::Timeline(const trace::Trace& trace, const std::vector<LaunchIndex>& launches)
    : call_count_(static_cast<trace::CallIndex>(trace.calls.size())) {
  auto next_launch = launches.begin();
  double seconds = edge_seconds;
  for (trace::CallIndex call = 0; call < call_count_; ++call) {
    if (trace.calls[call].kind == trace::CallKind::snapshot) continue;
    const LaunchIndex* launch =
        next_launch != launches.end() && next_launch->call() == call ? &*next_launch++ : nullptr;
    if (launch != nullptr && trace.is_folded(trace.calls[call])) launch = nullptr;
    const Tick first = last();
    spans_.push_back({call, launch, first, launch != nullptr ? first + launch->size() + 1 : first, seconds,
                      playback_seconds(trace.calls[call], launch)});
    seconds += spans_.back().seconds;
  }
}

const Span* Timeline::span_at(Tick tick) const {
  const auto found = std::ranges::lower_bound(spans_, tick, {}, &Span::last);
  return tick == 0 || found == spans_.end() ? nullptr : &*found;
}

const Span* Timeline::span_of(trace::CallIndex call) const {
  const auto found = std::ranges::lower_bound(spans_, call, {}, &Span::call);
  return found == spans_.end() ? nullptr : &*found;
}

Tick Timeline::tick_of(const trace::Moment& moment) const {
  const Span* span = span_of(moment.call);
  if (span == nullptr) return last();
  if (span->call != moment.call) return span->first;
  if (span->launch == nullptr || moment.event == trace::Moment::call_end) return span->last;
  return span->first + span->launch->kept_through(moment.event);
}

Progress Timeline::progress_at(Tick tick) const {
  const Span* span = span_at(tick);
  if (span == nullptr) return {tick == 0 ? 0 : call_count_, 0};
  if (tick == span->last) return {span->call + 1, 0};
  return {span->call, static_cast<EventId>(tick - span->first)};
}

double Timeline::duration_seconds() const {
  return edge_seconds + (spans_.empty() ? edge_seconds : spans_.back().start_seconds + spans_.back().seconds);
}

double Timeline::seconds_at(Tick tick) const {
  const Span* span = span_at(tick);
  if (span == nullptr) return tick == 0 ? 0 : duration_seconds();
  const double ticks = static_cast<double>(span->last - span->first + 1);
  return span->start_seconds + span->seconds * (static_cast<double>(tick - span->first) + 0.5) / ticks;
}

Tick Timeline::tick_at(double seconds) const {
  if (seconds < edge_seconds) return 0;
  if (spans_.empty() || seconds >= duration_seconds() - edge_seconds) return last();
  const Span& span = *std::prev(std::ranges::upper_bound(spans_, seconds, {}, &Span::start_seconds));
  const double ticks = static_cast<double>(span.last - span.first + 1);
  return std::min(span.last, span.first + static_cast<Tick>((seconds - span.start_seconds) / span.seconds * ticks));
}

}  // namespace stridelab::replay
