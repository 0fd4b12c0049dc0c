// The interface of every analysis: watch the run go by, then report once shapes and the ending are known.
#pragma once

#include <memory>
#include <string_view>

#include "checks/vocabulary.hpp"

namespace stridelab::checks {

class DigestedLaunch;
class Review;

class Check {
 public:
  explicit Check(const Program& program) : program_(program) {}
  Check(const Check&) = delete;
  Check& operator=(const Check&) = delete;
  virtual ~Check() = default;

  // Every call, failed ones too. Call::data may be gone afterwards.
  virtual void on_call(trace::CallIndex /*index*/, const trace::Call& /*call*/) {}
  virtual void on_launch_start(const ProfilePointer& /*profile*/) {}
  virtual void on_launch_end(const ProfilePointer& /*profile*/) {}
  virtual void report(Review& review) = 0;
  // The memory that it holds, where that grows with the run; profiles, and a small slot for each array, are counted
  // already. It is asked seldom enough that it may look at each array.
  [[nodiscard]] virtual uint64_t state_bytes() const { return 0; }

 protected:
  const Program& program_;
};

// One that reads what kernels do. A launch reaches it either as requests or, if all such checks agree, as a digest.
class RequestCheck : public Check {
 public:
  using Check::Check;

  virtual void on_requests(const Requests& requests) = 0;
  // Whether on_digest() would leave it just as the launch's requests would.
  [[nodiscard]] virtual bool accepts(const DigestedLaunch& launch) const = 0;
  // For a launch that it accepts: whether it would again, whatever other launches had come between.
  [[nodiscard]] virtual bool accepts_repeats(const DigestedLaunch& /*launch*/) const { return true; }
  // The launch's profile is complete by now.
  virtual void on_digest(const DigestedLaunch& /*launch*/) {}
  // Grows when it notes an access that a finding may cite, so that the blocks around it are kept for the pictures.
  [[nodiscard]] virtual uint64_t sightings() const { return 0; }
};

using CheckMaker = std::unique_ptr<Check>(const Program&);

struct ListedCheck {
  std::string_view subject;  // as in "the check for leaks"
  CheckMaker* make = nullptr;
};

}  // namespace stridelab::checks
