#include "checks/studied_launches.hpp"

#include <fmt/format.h>

#include <functional>
#include <string_view>
#include <type_traits>

#include "base/hashing.hpp"
#include "base/quantities.hpp"

namespace stridelab::checks {
namespace {

// A window that moves along an array makes any number of different launches. They may fill only this part of the room,
// so that a later kernel, or a new size, is still studied.
constexpr uint64_t parts_of_room_for_one_form = 4;

template <class Value>
uint64_t hash_with(uint64_t hash, std::span<const Value> values) {
  static_assert(std::has_unique_object_representations_v<Value>);
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  return base::hash_pair(hash, std::hash<std::string_view>{}(bytes));
}

uint64_t hash_with(uint64_t hash, std::initializer_list<uint64_t> numbers) {
  return hash_with(hash, std::span(numbers.begin(), numbers.size()));
}

// The kernel and line, and the sizes of the grid, the block and the arrays.
uint64_t hash_of_form(const LaunchProfile& profile, const Program& program) {
  const trace::Call& call = program.trace.calls[profile.call];
  const trace::Dim3 &grid = call.launch.grid, &block = call.launch.block;
  uint64_t hash =
      hash_with(0, {call.launch.kernel, call.location.line, grid.x, grid.y, grid.z, block.x, block.y, block.z});
  for (const Use& use : profile.uses) hash = hash_with(hash, {program.arrays[use.first.array].size_bytes});
  return hash;
}

// The cells too. The arguments are left out: a time step that changes no address makes no new launch.
uint64_t hash_of_walk(const LaunchProfile& profile, uint64_t form) {
  if (profile.uses_hash) return hash_with(form, {*profile.uses_hash});
  uint64_t hash = 0;
  for (const Use& use : profile.uses) {
    hash = hash_with(hash, {use.first.site, use.first.array, use.access_count, static_cast<uint64_t>(use.bytes.begin),
                            static_cast<uint64_t>(use.bytes.end)});
    hash = hash_with(hash, std::span(use.sample));
  }
  return hash_with(form, {profile.uses_hash.emplace(hash)});
}

}  // namespace

void StudiedLaunches::add(const ProfilePointer& profile) {
  if (profile->uses.empty()) return;
  const uint64_t form = hash_of_form(*profile, program_), walk = hash_of_walk(*profile, form);
  if (walks_.contains(walk)) return;
  const uint64_t room_bytes = forms_.contains(form) ? max_bytes_ / parts_of_room_for_one_form : max_bytes_;
  if (kept_bytes_ >= room_bytes) {
    if (passed_over_++ == 0) first_passed_over_ = profile->call;
    return;
  }
  forms_.insert(form);
  walks_.insert(walk);
  kept_bytes_ += profile->size_bytes;
  profiles_.push_back(profile);
}

std::optional<std::string> StudiedLaunches::omission() const {
  if (passed_over_ == 0) return std::nullopt;
  const trace::Call& first = program_.trace.calls[first_passed_over_];
  return fmt::format(
      "The program made too many different launches to study them all. Row wraps, wrong strides, small grids and slow "
      "accesses were looked for in {}, but not in {} more, the first of them {} at {}:{}. All other checks cover every "
      "launch.",
      base::grouped(profiles_.size()), base::grouped(passed_over_), first.function, first.location.file,
      first.location.line);
}

}  // namespace stridelab::checks
