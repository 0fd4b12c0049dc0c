// Tells whether bytes that a call left in doubt were read before anything replaced them.
#pragma once

#include <optional>
#include <vector>

#include "checks/digested_launch.hpp"
#include "model/live/requests.hpp"

namespace stridelab::checks {

class WatchList {
 public:
  struct Watch {
    trace::CallIndex call = trace::none;  // the first of those that share it
    ArrayId array = trace::none;
    uint32_t variant = 0;
    ByteSet bytes;
    std::optional<trace::SourceLocation> reader;
  };

  explicit WatchList(const Program& program) : program_(program) {}

  // The watch of that call on that array. Calls from one place in the program share one, unless their variants differ,
  // so a loop adds no more.
  Watch& watch(trace::CallIndex call, ArrayId array, uint32_t variant = 0);
  // Give it a call before adding that call's own watch.
  void on_call(const trace::Call& call);
  void on_requests(const Requests& requests);
  // If so, only the requests can tell which line read first.
  [[nodiscard]] bool may_be_read_by(const DigestedLaunch& launch) const;
  void on_digest(const DigestedLaunch& launch);

  // In order of their calls.
  [[nodiscard]] std::vector<const Watch*> watches() const;
  [[nodiscard]] uint64_t state_bytes() const;

 private:
  template <class Visit>
  void for_each_open(ArrayId array, Visit&& visit);

  const Program& program_;
  std::vector<std::vector<Watch>> by_array_;
};

}  // namespace stridelab::checks
