#include "serve/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <memory>

namespace stridelab::serve {

Response Jobs::run(const Request& request, const std::function<Response(const Control&)>& work) {
  constexpr std::chrono::milliseconds look_interval{100};
  const auto job = enter(request.parameter("job"));
  const std::shared_ptr<void> leave_at_end(nullptr, [&](void*) { leave(job); });
  const std::stop_callback on_closing(closing_, [&] { job->stop.request_stop(); });
  auto working = std::async(std::launch::async, [&] { return take_turn(job, work); });
  while (working.wait_for(look_interval) != std::future_status::ready) {
    if (request.client_is_gone()) job->stop.request_stop();
  }
  return working.get();
}

Jobs::Place Jobs::enter(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (queue_.size() >= max_running + max_waiting) {
    throw Refusal(Status::too_many_requests, "Too many runs are under way. Stop one, or try again in a moment.");
  }
  return queue_.insert(queue_.end(), {name, "Waiting for another run"});
}

Response Jobs::take_turn(Place job, const std::function<Response(const Control&)>& work) {
  const auto has_turn = [&] { return static_cast<size_t>(std::distance(queue_.begin(), job)) < max_running; };
  if (std::unique_lock lock(mutex_); !changed_.wait(lock, job->stop.get_token(), has_turn)) {
    throw Refusal(Status::conflict, "The run was stopped before it began.");
  }
  set_state(*job, "");
  return work({job->stop.get_token(),
               [this, job](const runner::Progress& progress) { set_state(*job, runner::describe(progress)); }});
}

void Jobs::leave(Place job) {
  const std::lock_guard lock(mutex_);
  queue_.erase(job);
  changed_.notify_all();
}

void Jobs::set_state(Job& job, std::string state) {
  const std::lock_guard lock(mutex_);
  job.state = std::move(state);
}

Jobs::Job* Jobs::find(const std::string& name) {
  const auto job = std::ranges::find(queue_, name, &Job::name);
  return name.empty() || job == queue_.end() ? nullptr : &*job;
}

bool Jobs::stop(const std::string& name) {
  const std::lock_guard lock(mutex_);
  Job* job = find(name);
  if (job != nullptr) job->stop.request_stop();
  return job != nullptr;
}

std::string Jobs::describe(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const Job* job = find(name);
  return job != nullptr ? job->state : "";
}

}  // namespace stridelab::serve
