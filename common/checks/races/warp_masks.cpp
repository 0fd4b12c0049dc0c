// A warp call, such as __shfl_sync, by a lane that its own mask leaves out.
#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"

namespace stridelab::checks {
namespace {

std::string_view name_of(trace::WarpCall call) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"a warp function", "__syncwarp", "a shuffle", "a warp vote", "a warp match", "a warp reduction"});
  return names.at(static_cast<size_t>(call));
}

class WarpCallMasks : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_requests(const Requests& requests) override {
    for (const Request& request : requests.all) {
      const trace::Event& event = *request.event;
      if (event.kind != trace::EventKind::outside_mask) continue;
      const trace::CallIndex call = requests.batch.call;
      const Witness witness{{call, requests.event_number(request)},
                            {event.block, event.thread(std::countr_zero(event.lanes))},
                            event.site};
      const std::pair key(program_.launch(call).kernel, event.site);
      found_.try_emplace(key, Outsider{witness, event.address}).first->second.count += std::popcount(event.lanes);
    }
  }

  // A launch with a wrong mask has no digest.
  [[nodiscard]] bool accepts(const DigestedLaunch& /*launch*/) const override { return true; }
  [[nodiscard]] uint64_t sightings() const override { return found_.size(); }

  void report(Review& review) override {
    for (const auto& [key, outsider] : found_) {
      const Witness& witness = outsider.witness;
      Draft draft = review.draft(FindingKind::warp_mask, Severity::error, witness);
      draft.finding.occurrences = outsider.count;
      draft.finding.message = fmt::format(
          "{} calls {} with the mask {:#x}, which leaves out its own lane, {}. The result is undefined. Every lane "
          "that makes the call must have its bit in the mask: widen the mask, or keep the other lanes from calling.",
          base::capitalized(describe_thread(program_.launch(witness.moment.call), witness.thread)),
          name_of(review.site(witness).warp_call), outsider.mask, witness.thread.thread % trace::warp_lanes);
      review.add(std::move(draft));
    }
  }

 private:
  struct Outsider {
    Witness witness;
    uint64_t mask = 0, count = 0;
  };

  std::map<std::pair<uint32_t, uint32_t>, Outsider> found_;  // by kernel and site
};

}  // namespace

std::unique_ptr<Check> check_warp_masks(const Program& program) { return std::make_unique<WarpCallMasks>(program); }

}  // namespace stridelab::checks
