// A script's slice, transpose or Fortran array, in a kernel that gets only its address and takes it for C order.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/hashing.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"
#include "checks/explain/shape_guess.hpp"
#include "checks/explain/sketch.hpp"
#include "model/strided_view.hpp"
#include "wording/python_terms.hpp"

namespace stridelab::checks {
namespace {

// What one launch did with one of its arguments.
struct PassedArray {
  trace::GivenArgument given;
  ArrayId array;
  int64_t start_bytes;
  StridedView elements;
  uint64_t count = element_count(given.array);
  bool walks_back =
      std::ranges::any_of(given.array.strides_bytes, [](int64_t stride_bytes) { return stride_bytes <= 0; });
  ByteSet touched;
  std::optional<Witness> first, first_outside;
  bool is_written = false, stays_within_its_size = true;
  std::map<uint32_t, uint64_t> visits_by_site;  // a digest of which thread took which position

  [[nodiscard]] const trace::View& view() const { return given.array; }
};

struct WatchedLaunch {
  std::vector<PassedArray> arrays;
  ProfilePointer profile;
};

bool is_typed_array(const trace::GivenArgument& given) {
  return given.array.allocation != trace::none && given.array.type.element_bytes != 0;
}

uint64_t digest_of(const Witness& access, uint64_t position) {
  return base::hash_pair(uint64_t{access.thread.block} << 32 | access.thread.thread, position);
}

bool are_visited_alike(const PassedArray& one, const PassedArray& other) {
  return one.view().type.extents == other.view().type.extents &&
         std::ranges::any_of(one.visits_by_site, [&](const auto& visit) {
           return std::ranges::any_of(other.visits_by_site,
                                      [&](const auto& theirs) { return theirs.second == visit.second; });
         });
}

class OrderVerdict {
 public:
  OrderVerdict(const Review& review, const WatchedLaunch& launch, const PassedArray& passed)
      : review_(review),
        launch_(launch),
        passed_(passed),
        view_(passed.view()),
        index_(launch.profile->call),
        name_(view_.name.empty() ? review.name(passed.array) : view_.name) {}

  [[nodiscard]] std::optional<Draft> draft() const {
    if (passed_.first_outside) return strays_from_view(*passed_.first_outside);
    if (!passed_.first || passed_.elements.has_gaps()) return std::nullopt;
    return takes_other_order(*passed_.first);
  }

 private:
  [[nodiscard]] Draft make(const Witness& access, Doubt doubt, const std::string& what,
                           const std::string& evidence) const {
    Draft made = review_.draft(FindingKind::array_order, Severity::warning, index_, passed_.array);
    made.origins[0].array = passed_.array;
    made.doubt = doubt;
    made.spoils_everything = true;
    made.finding.message = fmt::format("{} is {}: it has {} in bytes. {} gets only its first address{} {}", name_, what,
                                       describe_layout(view_), review_.call(index_).function, evidence, advice());
    made.finding.moment = access.moment;
    made.finding.thread = access.thread;
    made.finding.offset_bytes = access.offset_bytes;
    made.relate(passed_.given.origin);
    made.relate(review_.site(access).location);
    return made;
  }

  [[nodiscard]] std::string advice() const {
    const std::string by_strides = fmt::format(
        "pass each of its strides, as in {0}.strides[0] // {0}.dtype.itemsize, and index with those", name_);
    const bool is_cupy = review_.call(index_).api == trace::Api::cupy;
    if (passed_.is_written)
      return fmt::format("Let the kernel write to an array of its own in C order, or {}.", by_strides);
    if (is_cupy) return fmt::format("Pass cp.ascontiguousarray({}), or {}.", name_, by_strides);
    return "Make it with np.ascontiguousarray before it goes to the device, or give the kernel each stride, as "
           "strides[0] // itemsize, and index with those.";
  }

  [[nodiscard]] Draft strays_from_view(const Witness& access) const {
    // A kernel that is told the strides may mean to reach the cells around a view.
    Draft made = make(access, passed_.stays_within_its_size ? Doubt::none : Doubt::else_note,
                      "a view whose elements do not follow one another",
                      fmt::format(", and {}, which is not in the view.", review_.describe(access)));
    Sketch sketch(review_.shape(passed_.array));
    sketch.explain('#', "touched, in the view");
    sketch.explain('x', "touched, outside it");
    sketch.explain('o', "in the view, untouched");
    sketch.paint('o', [&](int64_t offset) { return passed_.elements.covers(offset); });
    sketch.paint('x', [&](int64_t offset) { return is_touched(offset); });
    sketch.paint('#', [&](int64_t offset) { return is_touched(offset) && passed_.elements.covers(offset); });
    made.finding.picture = sketch.text();
    return made;
  }

  [[nodiscard]] Draft takes_other_order(const Witness& access) const {
    const std::string what = view_.column_major && view_.strides_bytes.front() == view_.type.element_bytes
                                 ? "in Fortran order, as a transpose is"
                                 : "not in C order";
    const auto is_paired = [&](bool in_c_order) {
      return std::ranges::find_if(launch_.arrays, [&](const PassedArray& other) {
        return &other != &passed_ && is_c_order(other.view()) == in_c_order && are_visited_alike(passed_, other);
      });
    };
    if (const auto partner = is_paired(true); partner != launch_.arrays.end()) {
      return make(access, Doubt::none, what,
                  fmt::format(". Each thread takes the same position in it as in {}, which is in C order, so the two "
                              "elements are not the same row and column.",
                              review_.name(partner->array)));
    }
    const size_t last = view_.strides_bytes.size() - 1;
    const std::vector<Argument> arguments = review_.arguments(index_);
    const auto is_told = [&](size_t axis) {
      return find_integer(arguments, view_.strides_bytes[axis]) != nullptr ||
             find_integer(arguments, view_.strides_bytes[axis] / view_.type.element_bytes) != nullptr;
    };
    bool is_told_the_others = true;
    for (size_t axis = 0; axis < last; ++axis) is_told_the_others &= is_told(axis);
    if (is_told_the_others && !is_told(last) && !is_all_touched()) {
      return make(access, Doubt::none, what,
                  fmt::format(" and the other strides, but not the last one, which is {} elements and not 1.",
                              view_.strides_bytes[last] / view_.type.element_bytes));
    }
    // Arrays that are all in one order are right for any kernel that treats each element alike.
    if (is_paired(false) != launch_.arrays.end() || (is_told_the_others && is_told(last)))
      return make(access, Doubt::else_silent, what, ".");
    const std::optional<uint64_t> run = guessed_run();
    if (!run || view_.type.extents.front() == view_.type.extents.back())
      return make(access, Doubt::else_note, what, ".");
    if (*run != view_.type.extents.back()) return make(access, Doubt::else_silent, what, ".");
    return make(access, launch_.arrays.size() > 1 ? Doubt::none : Doubt::else_note, what,
                fmt::format(", and steps through it in rows of {}, as if it were in C order.", *run));
  }

  // How many elements the kernel's index takes to lie together.
  [[nodiscard]] std::optional<uint64_t> guessed_run() const {
    std::vector<Use> uses;
    std::ranges::copy_if(launch_.profile->uses, std::back_inserter(uses),
                         [&](const Use& use) { return use.first.array == passed_.array; });
    ArrayShape shape = review_.shape(passed_.array);
    set_axes(shape, std::array{std::max<uint64_t>(shape.size_bytes / shape.element.element_bytes, 1)}, false);
    if (!guess_axes(uses, review_.program(), shape)) return std::nullopt;
    return axes_fastest_first(shape)[1].stride_bytes / shape.element.element_bytes;
  }

  [[nodiscard]] bool is_touched(int64_t offset) const { return offset >= 0 && passed_.touched.contains(offset); }
  [[nodiscard]] bool is_all_touched() const {
    return passed_.touched.count(0, review_.shape(passed_.array).size_bytes) >=
           element_count(view_) * view_.type.element_bytes;
  }

  const Review& review_;
  const WatchedLaunch& launch_;
  const PassedArray& passed_;
  const trace::View& view_;
  trace::CallIndex index_;
  std::string name_;
};

class ArrayOrders : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_launch_start(const ProfilePointer& profile) override {
    is_watching_ = false;
    const trace::Call& call = program_.trace.calls[profile->call];
    // Numba's kernels get the strides.
    if (call.api == trace::Api::numba || !is_first_of_its_kind(call)) return;
    is_watching_ = true;
    WatchedLaunch& launch = launches_.emplace_back(WatchedLaunch{.profile = profile});
    for (const trace::GivenArgument& given : call.launch.given) {
      if (!is_typed_array(given)) continue;
      const ArrayId id = program_.array_of(given.array.allocation);
      const uint64_t origin = program_.arrays[id].address;
      launch.arrays.push_back({given, id, static_cast<int64_t>(given.array.address - origin), {given.array, origin}});
    }
  }

  void on_requests(const Requests& requests) override {
    if (!is_watching_) return;
    for (const Request& request : requests.all) {
      if (request.reach != Reach::inside && request.reach != Reach::outside) continue;
      for (PassedArray& passed : launches_.back().arrays) {
        if (passed.array != request.array) continue;
        for (trace::LaneMask lanes = request.footprint->lanes; lanes != 0; lanes &= lanes - 1)
          follow(passed, requests.witness(request, std::countr_zero(lanes)), request.reach == Reach::inside);
      }
    }
  }

  [[nodiscard]] bool accepts(const DigestedLaunch& /*launch*/) const override { return !is_watching_; }

  void report(Review& review) override {
    for (const WatchedLaunch& launch : launches_) {
      for (const PassedArray& passed : launch.arrays) {
        if (is_c_order(passed.view())) continue;
        if (std::optional<Draft> draft = OrderVerdict(review, launch, passed).draft()) review.add(std::move(*draft));
      }
    }
  }

  [[nodiscard]] uint64_t state_bytes() const override {
    uint64_t size_bytes = 0;
    for (const WatchedLaunch& launch : launches_) {
      for (const PassedArray& passed : launch.arrays) size_bytes += sizeof passed + passed.touched.size_bytes();
    }
    return size_bytes;
  }

 private:
  // False unless one of its arrays is not in C order. A loop's launches are judged once for each set of strides.
  bool is_first_of_its_kind(const trace::Call& call) {
    std::vector<int64_t> strides;
    for (const trace::GivenArgument& given : call.launch.given) {
      if (is_typed_array(given) && !is_c_order(given.array))
        strides.insert(strides.end(), given.array.strides_bytes.begin(), given.array.strides_bytes.end());
    }
    return !strides.empty() && seen_.emplace(call.location, call.launch.kernel, std::move(strides)).second;
  }

  void follow(PassedArray& passed, const Witness& access, bool is_inside) {
    // Another argument may be another view of the same memory.
    const auto is_in = [&](const PassedArray& any) {
      return any.array == passed.array && any.elements.covers(access.offset_bytes);
    };
    const bool is_in_own_view = is_in(passed);
    if (!is_in_own_view && std::ranges::any_of(launches_.back().arrays, is_in)) return;
    // A stray from an array without gaps is an overrun, which has its own check.
    if (!is_in_own_view && !passed.first_outside && (passed.elements.has_gaps() || passed.walks_back))
      passed.first_outside = access;
    if (!passed.first) passed.first = access;
    if (is_inside) passed.touched.add(access.offset_bytes, access.offset_bytes + access.width_bytes);
    passed.is_written |= access.kind != trace::EventKind::load;
    const uint64_t position =
        static_cast<uint64_t>(access.offset_bytes - passed.start_bytes) / passed.view().type.element_bytes;
    passed.stays_within_its_size &= position < passed.count;
    passed.visits_by_site[access.site] += digest_of(access, position);
  }

  std::set<std::tuple<trace::SourceLocation, uint32_t, std::vector<int64_t>>> seen_;
  std::vector<WatchedLaunch> launches_;
  bool is_watching_ = false;
};

}  // namespace

std::unique_ptr<Check> check_array_orders(const Program& program) { return std::make_unique<ArrayOrders>(program); }

}  // namespace stridelab::checks
