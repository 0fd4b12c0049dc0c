// A kernel's accesses to the padding of a pitched allocation.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "checks/accesses/offences.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/index_cause.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

class Padding : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_launch_start(const ProfilePointer& profile) override { profile_ = profile; }

  void on_requests(const Requests& requests) override {
    for (const Request& request : requests.all) {
      if (request.reach != Reach::inside) continue;
      const Array& array = program_.arrays[request.array];
      if (array.pitch_bytes == 0) continue;
      bool touches = false;
      request.for_each_range([&](uint64_t begin, uint64_t end) {
        touches = touches || begin % array.pitch_bytes + (end - begin) > array.width_bytes;
      });
      if (!touches) continue;
      // A vector that starts in a row's last cells may hang over: that is what the padding is for.
      trace::LaneMask lanes = 0;
      trace::for_each_lane(request.footprint->lanes, [&](int lane) {
        if (requests.lane_offset(request, lane) % array.pitch_bytes >= array.width_bytes) lanes |= 1U << lane;
      });
      if (lanes != 0) offences_.add(requests, request, lanes, profile_, program_.launch(profile_->call).kernel);
    }
  }

  [[nodiscard]] bool accepts(const DigestedLaunch& launch) const override {
    return std::ranges::none_of(launch.arrays, [&](const DigestedLaunch::UsedArray& used) {
      const Array& array = program_.arrays[used.id];
      bool touches = has_padding(used.bytes->written, array);
      used.for_each_read([&](const ByteSet& bytes) { touches = touches || has_padding(bytes, array); });
      return touches;
    });
  }

  [[nodiscard]] uint64_t sightings() const override { return offences_.size(); }

  void report(Review& review) override {
    for (const Offence* offence : offences_.in_order()) {
      const Use& use = *offence->use();
      const Array& array = program_.arrays[use.first.array];
      const std::optional<IndexCause> cause = find_index_cause(use, review);
      const bool has_wrong_stride = cause && cause->kind == IndexCause::Kind::stride;
      if (!has_wrong_stride && is_deliberate(use, *offence->profile, array)) continue;

      Draft draft = review.draft(FindingKind::padding_access, has_wrong_stride ? Severity::error : Severity::warning,
                                 offence->first);
      draft.depth = Depth::placement;
      const ArrayShape& shape = review.shape(use.first.array);
      draft.finding.message = fmt::format(
          "{}, which is padding: a row has only {}. Rows are {} wide and lie {} apart.{}",
          base::capitalized(review.describe(offence->first)),
          base::counted(axes_fastest_first(shape)[0].extent, "element"), base::counted(array.width_bytes, "byte"),
          base::counted(array.pitch_bytes, "byte"), how_many(*offence));
      if (cause) {
        cite(*cause, use, review, draft);
      } else {
        draft.finding.message += " Find each row at (char*)base + row * pitch, and keep the column below the width.";
      }
      draft.finding.occurrences = offence->count;
      draft.finding.picture = picture_of(*offence, shape, "in the padding");
      review.add(std::move(draft));
    }
  }

 private:
  static bool has_padding(const ByteSet& bytes, const Array& array) {
    for (uint64_t row = 0; array.pitch_bytes != 0 && row < bytes.bound(); row += array.pitch_bytes) {
      if (bytes.any(row + array.width_bytes, row + array.pitch_bytes)) return true;
    }
    return false;
  }

  // It treats the whole allocation as one buffer, or is a part of a vector access that -G has split.
  static bool is_deliberate(const Use& use, const LaunchProfile& profile, const Array& array) {
    constexpr uint64_t vector_bytes = 16;
    if (use.access_count * use.first.width_bytes >= array.size_bytes &&
        use.bytes.end == static_cast<int64_t>(array.size_bytes)) {
      return true;
    }
    const bool steps_by_vectors = std::ranges::any_of(use.sample, [&](const Sweep& sweep) {
      return sweep.stride_bytes > use.first.width_bytes && sweep.stride_bytes <= static_cast<int>(vector_bytes);
    });
    const uint64_t end_in_row = (use.bytes.end - 1) % array.pitch_bytes;
    return steps_by_vectors && profile.uses.size() > 1 &&
           end_in_row / vector_bytes == (array.width_bytes - 1) / vector_bytes;
  }

  ProfilePointer profile_;
  Offences offences_;
};

}  // namespace

std::unique_ptr<Check> check_padding(const Program& program) { return std::make_unique<Padding>(program); }

}  // namespace stridelab::checks
