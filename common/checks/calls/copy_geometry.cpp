// Copies and memsets that succeed although their rows are not where the array's are.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/quantities.hpp"
#include "checks/checks.hpp"
#include "checks/explain/copy_side.hpp"
#include "checks/explain/host_variables.hpp"
#include "model/box.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

// Judges one side of one call.
class Placement {
 public:
  Placement(const Review& review, trace::CallIndex index, const CopySide& side)
      : review_(review), index_(index), call_(review.call(index)), side_(side), box_(side.box), shape_(side.shape) {
    if (shape_.rank > 1) axes_ = axes_fastest_first(shape_);
  }

  // `is_only_copy`: no other call uses the array.
  [[nodiscard]] std::optional<Draft> judge(bool is_only_copy) const {
    if (!side_.has_known_size()) return std::nullopt;
    if (!box_.fits(shape_.size_bytes)) return overrun();
    if (call_.dimensions == 1) return flat_over_padding();
    if (std::optional<Draft> draft = wrong_pitch()) return draft;
    if (std::optional<Draft> draft = wrong_slice_height(is_only_copy)) return draft;
    if (std::optional<Draft> draft = position_in_elements()) return draft;
    return is_only_copy ? packed_part() : std::nullopt;
  }

 private:
  [[nodiscard]] Draft start(FindingKind kind, Severity severity, std::string message) const {
    Draft draft = review_.draft(kind, severity, index_, side_.array);
    draft.finding.message = std::move(message);
    draft.finding.offset_bytes = box_.offset_bytes;
    draft.spoils = {review_.program().array_of(call_.destination.allocation)};
    return draft;
  }

  [[nodiscard]] Draft overrun() const {
    const uint64_t excess_bytes = box_.offset_bytes + box_.span_bytes() - shape_.size_bytes;
    Draft draft =
        start(FindingKind::host_overrun, Severity::error,
              fmt::format("{} {} {} past the end of the host array {}, which has {}. {} {}", call_.function,
                          side_.is_destination ? "writes up to" : "reads up to", base::counted(excess_bytes, "byte"),
                          shape_.name, base::grouped(shape_.size_bytes), why_overrun(),
                          side_.is_destination
                              ? "CUDA reports no error and overwrites other host data; this run left those bytes alone."
                              : "CUDA reports no error and copies whatever lies there; this run copied zeros."));
    draft.finding.offset_bytes = static_cast<int64_t>(shape_.size_bytes);
    draft.relate(side_.allocation.location);
    return draft;
  }

  [[nodiscard]] std::string why_overrun() const {
    const uint64_t size = shape_.size_bytes, height = box_.extent.height_rows * box_.extent.depth_slices;
    const uint64_t element_bytes = shape_.element.element_bytes;
    if (is_pointer_variable(shape_)) return advise_dropping_ampersand(shape_);
    if (shape_.element.scalar == trace::ScalarKind::pointer) {
      return "It holds pointers to rows, not the rows themselves: copy each row by itself, or use one flat array.";
    }
    if (shape_.element.is_container) {
      return "That is the std::vector object, not its elements: pass .data(), and keep a 2D array in one flat vector.";
    }
    const trace::Endpoint& other = side_.is_destination ? call_.source : call_.destination;
    // 0 unless the other side was allocated with padding.
    const uint64_t other_allocated_pitch =
        other.allocation == trace::none ? 0 : review_.program().trace.allocations[other.allocation].pitch_bytes;
    const bool other_pitch_fits_here = height > 1 && other.pitch_bytes * height == size;
    if (other_pitch_fits_here && box_.pitch_bytes == other_allocated_pitch) {
      return "The two pitches are swapped: each follows the pointer that it belongs to.";
    }
    if (height > 1 && box_.pitch_bytes > size / height) {
      return fmt::format(
          "The call puts its rows {} apart{}, but {} has room for {} a row. Each side has a pitch of its own, "
          "and a plain host array's is cols * {}.",
          base::counted(box_.pitch_bytes, "byte"),
          other.pitch_bytes == box_.pitch_bytes ? ", which is the device's pitch" : "", shape_.name,
          base::grouped(axes_.empty() ? size / height : axes_[1].stride_bytes), size_of(shape_));
    }
    if (element_bytes > 1 && box_.extent.size_bytes() == size * element_bytes) {
      return fmt::format("That is {} times its size: either its allocation lacks * {}, or the copy has it twice.",
                         element_bytes, size_of(shape_));
    }
    if (other_allocated_pitch != 0 && call_.dimensions == 1) {
      return "The device array has padding that the host array lacks: use cudaMemcpy2D, which takes a pitch for each "
             "side.";
    }
    return fmt::format("The call asks for {}: either that is too much, or the array is too small.",
                       describe_extent(call_));
  }

  [[nodiscard]] std::optional<Draft> flat_over_padding() const {
    const Array& array = review_.program().arrays[side_.array];
    const uint64_t pitch = array.pitch_bytes, size = box_.extent.width_bytes;
    if (pitch == 0) return std::nullopt;
    const uint64_t end_in_row = box_.offset_bytes % pitch + size;
    const bool stays_in_its_row = end_in_row <= array.width_bytes;
    // Whole padded rows are a deliberate copy of the padding too, unless that is just the size of the cells alone.
    const bool takes_whole_rows = size % pitch == 0 || end_in_row % pitch == array.width_bytes;
    const bool is_packed_size = size == array.width_bytes * (array.size_bytes / pitch);
    if (stays_in_its_row || (takes_whole_rows && !is_packed_size)) return std::nullopt;
    return start(
        FindingKind::padding_access, Severity::error,
        fmt::format("{} treats {} as {} in one piece, but its {}-byte rows lie {} apart, so it runs through the "
                    "padding and misses rows. Use {}2D and give it the pitch.",
                    call_.function, shape_.name, base::counted(size, "byte"), array.width_bytes,
                    base::counted(pitch, "byte"), call_.kind == trace::CallKind::copy ? "cudaMemcpy" : "cudaMemset"));
  }

  [[nodiscard]] bool has_padded_rows() const { return review_.program().arrays[side_.array].pitch_bytes != 0; }
  // From the first slice to where one after the last would start.
  [[nodiscard]] uint64_t bytes_of_all_slices() const { return box_.slice_bytes * box_.extent.depth_slices; }

  // Some pitches differ from the array's on purpose.
  [[nodiscard]] bool pitch_is_meant() const {
    const uint64_t row_bytes = axes_[1].stride_bytes, element_bytes = shape_.element.element_bytes;
    const bool takes_every_nth_row = box_.pitch_bytes % row_bytes == 0;
    const bool takes_a_diagonal =
        box_.extent.width_bytes == element_bytes && box_.pitch_bytes == row_bytes + element_bytes;
    if (takes_every_nth_row || takes_a_diagonal) return true;
    const bool takes_every_nth_cell = box_.extent.width_bytes <= element_bytes;
    const bool cuts_all_into_other_rows = bytes_of_all_slices() == shape_.size_bytes;
    return !has_padded_rows() && (takes_every_nth_cell || cuts_all_into_other_rows);
  }

  [[nodiscard]] std::optional<Draft> wrong_pitch() const {
    if (axes_.empty() || box_.extent.height_rows == 1 || pitch_is_meant()) return std::nullopt;
    const uint64_t pitch = box_.pitch_bytes, right = axes_[1].stride_bytes;
    const bool is_padded = has_padded_rows();
    const bool is_own_width = pitch == box_.extent.width_bytes;
    Draft draft = start(
        FindingKind::wrong_pitch, is_padded ? Severity::error : Severity::warning,
        fmt::format("{} gives its {} a pitch of {}, but the rows of {} lie {} apart, so every row after the "
                    "first is in the wrong place. {}",
                    call_.function, side_.role(), base::counted(pitch, "byte"), shape_.name, base::grouped(right),
                    is_own_width
                        ? "The pitch belongs to the whole array, not to the part that is copied: pass the array's."
                        : "Each side has a pitch of its own, in bytes: pass this array's."));
    // A large 2D buffer is sometimes just room for a small packed result.
    if (!is_padded && is_own_width && box_.offset_bytes == 0 && !side_.allocation.named_by_program)
      draft.doubt = Doubt::else_note;
    if (!is_padded && shape_.guessed) draft.doubt = Doubt::else_silent;
    return draft;
  }

  // The x of a cudaPos counts bytes, while its y and z count rows and slices.
  [[nodiscard]] std::optional<Draft> position_in_elements() const {
    if (call_.dimensions != 3 || box_.pitch_bytes == 0) return std::nullopt;
    const uint64_t x_bytes = box_.offset_bytes % box_.pitch_bytes, element_bytes = shape_.element.element_bytes;
    const uint64_t row_bytes = axes_.empty() ? box_.pitch_bytes : axes_[0].extent * element_bytes;
    const bool would_fit_as_elements = x_bytes * element_bytes + box_.extent.width_bytes <= row_bytes;
    if (x_bytes == 0 || element_bytes == 1 || !would_fit_as_elements) return std::nullopt;
    const bool splits_elements = x_bytes % element_bytes != 0;
    Draft draft = start(
        FindingKind::partial_copy, Severity::warning,
        fmt::format("{0} starts {1} bytes into each row of {2}, which is {3} col {4}. The x of a cudaPos counts bytes: "
                    "if col {1} was meant, multiply it by {5}.",
                    call_.function, x_bytes, shape_.name, splits_elements ? "inside" : "at", x_bytes / element_bytes,
                    size_of(shape_)));
    draft.doubt = splits_elements ? Doubt::else_note : Doubt::else_silent;
    return draft;
  }

  // With no shape to go by: rows with no gap between them, in a buffer that has room for gaps.
  [[nodiscard]] std::optional<Draft> packed_part() const {
    const bool has_packed_rows = box_.extent.height_rows != 1 && box_.pitch_bytes == box_.extent.width_bytes;
    const bool has_spare_byte_for_each_row = box_.extent.size_bytes() + box_.extent.height_rows <= shape_.size_bytes;
    if (!axes_.empty() || !has_packed_rows || !has_spare_byte_for_each_row) return std::nullopt;
    Draft draft = start(
        FindingKind::wrong_pitch, Severity::warning,
        fmt::format("{} covers only a part of {}, and gives that part's own width, {}, as the pitch. The pitch belongs "
                    "to the whole array: if its rows are longer, every row after the first is in the wrong place.",
                    call_.function, shape_.name, base::counted(box_.pitch_bytes, "byte")));
    draft.doubt = Doubt::else_silent;
    return draft;
  }

  [[nodiscard]] std::optional<Draft> wrong_slice_height(bool is_only_copy) const {
    if (box_.extent.depth_slices == 1) return std::nullopt;
    const uint64_t given = box_.slice_bytes / box_.pitch_bytes;
    const std::string fix =
        "The ysize of a cudaPitchedPtr is the height of the whole array, not of the part that is copied.";
    if (axes_.size() == 3 && !shape_.guessed) {
      const bool takes_every_nth_slice = box_.slice_bytes % axes_[2].stride_bytes == 0;
      const bool cuts_all_into_other_slices = bytes_of_all_slices() == shape_.size_bytes;
      if (takes_every_nth_slice || cuts_all_into_other_slices) return std::nullopt;
      return start(
          FindingKind::wrong_pitch, Severity::warning,
          fmt::format(
              "{} gives its {} {} a slice, but {} has {}, so every slice after the first is in the wrong place. {}",
              call_.function, side_.role(), base::counted(given, "row"), shape_.name, axes_[1].extent, fix));
    }
    // With no shape to go by: a part in x and z that claims the whole height.
    const bool is_part_in_x_and_z =
        box_.pitch_bytes != box_.extent.width_bytes && bytes_of_all_slices() < shape_.size_bytes;
    if (!is_only_copy || !is_part_in_x_and_z || given != box_.extent.height_rows) return std::nullopt;
    Draft draft =
        start(FindingKind::wrong_pitch, Severity::warning,
              fmt::format("{} copies a part of {} that is {} high, and also gives that as the height of its slices. "
                          "The array has {} in all, so if its slices are taller, every slice after the first is in the "
                          "wrong place. {}",
                          call_.function, shape_.name, base::counted(given, "row"),
                          base::counted(shape_.size_bytes / box_.pitch_bytes, "row"), fix));
    draft.doubt = Doubt::else_note;
    return draft;
  }

  const Review& review_;
  trace::CallIndex index_;
  const trace::Call& call_;
  const CopySide& side_;
  const Box& box_;
  const ArrayShape& shape_;
  std::vector<Axis> axes_;  // empty in one dimension
};

class CopyGeometry : public Check {
 public:
  using Check::Check;

  void on_call(trace::CallIndex /*index*/, const trace::Call& call) override {
    if (!moves_bytes(call)) return;
    for (const trace::AllocationId id : {call.destination.allocation, call.source.allocation}) {
      if (id != trace::none) ++state_of(call_counts_, program_.array_of(id));
    }
  }

  void report(Review& review) override {
    // A mistake in a loop is drafted once.
    std::vector<Draft> drafts;
    std::map<std::tuple<Origin, ArrayId, Doubt>, size_t> known;
    std::set<Origin> pictured;
    for (trace::CallIndex index = 0; index < program_.trace.calls.size(); ++index) {
      std::optional<Draft> draft = judge(index, review);
      if (!draft) continue;
      const auto [entry, is_new] = known.try_emplace({draft->origins[0], draft->array, draft->doubt}, drafts.size());
      if (!is_new) {
        ++drafts[entry->second].finding.occurrences;
        continue;
      }
      if (pictured.insert(draft->origins[0]).second) {
        const std::vector<CopySide> sides = sides_of(review, review.call(index));
        draft->finding.picture = std::ranges::find(sides, draft->array, &CopySide::array)->picture();
      }
      // The same mistake is usually made on the way there and on the way back.
      draft->origins.push_back({.kind = draft->finding.kind, .array = draft->array});
      drafts.push_back(std::move(*draft));
    }
    for (Draft& draft : drafts) review.add(std::move(draft));
  }

 private:
  // One finding for a call, and an overrun is the graver.
  [[nodiscard]] std::optional<Draft> judge(trace::CallIndex index, const Review& review) const {
    if (!moves_bytes(review.call(index))) return std::nullopt;
    std::optional<Draft> gravest;
    for (const CopySide& side : sides_of(review, review.call(index))) {
      std::optional<Draft> draft = Placement(review, index, side).judge(call_counts_[side.array] == 1);
      if (draft && (!gravest || gravest->doubt != Doubt::none || draft->finding.kind == FindingKind::host_overrun)) {
        gravest = std::move(draft);
      }
    }
    return gravest;
  }

  std::vector<uint64_t> call_counts_;  // by array
};

}  // namespace

std::unique_ptr<Check> check_copy_geometry(const Program& program) { return std::make_unique<CopyGeometry>(program); }

}  // namespace stridelab::checks
