#include "checks/digested_launch.hpp"

#include <algorithm>

#include "trace/stream.hpp"

namespace stridelab::checks {
namespace {

ArrayId live_array_at(const Program& program, trace::CallIndex call, trace::Space space, uint64_t address) {
  const std::optional<PlacedArray> placed = program.addresses().nearest(call, space, address);
  if (!placed || placed->on_host || placed->address != address) return trace::none;
  const ArrayId id = program.array_of(placed->ref);
  return program.arrays[id].freed_by == trace::none ? id : trace::none;
}

bool lies_within(const digest::UsedBytes& bytes, uint64_t size_bytes) {
  return std::ranges::none_of(
      std::array{&bytes.read, &bytes.read_back, &bytes.written, &bytes.atomic},
      [&](const ByteSet* set) { return set->bound() > size_bytes && set->any(size_bytes, set->bound()); });
}

}  // namespace

std::optional<DigestedLaunch> DigestedLaunch::resolve(const Program& program, ProfilePointer profile,
                                                      const digest::Summary& summary,
                                                      std::span<const trace::EventBatch> blocks) {
  const trace::CallIndex call = profile->call;
  if (!digest::can_be_summed_up(program.kernel(call))) return std::nullopt;
  DigestedLaunch launch;
  launch.profile = std::move(profile);
  launch.program_ = &program;
  launch.summary_ = &summary;
  launch.blocks_ = blocks;
  for (const digest::SiteUse& use : summary.uses) {
    trace::require(use.site < program.kernel(call).sites.size(), "a digest is of a missing instruction");
    const ArrayId id = live_array_at(program, call, use.space, use.array_address);
    if (id == trace::none || use.tally.bytes.begin < 0 ||
        std::cmp_greater(use.tally.bytes.end, program.arrays[id].size_bytes))
      return std::nullopt;
    launch.array_by_use.push_back(id);
  }
  for (const digest::ArrayUse& array : summary.arrays) {
    const ArrayId id = live_array_at(program, call, trace::Space::global, array.address);
    if (id == trace::none || !lies_within(array.bytes, program.arrays[id].size_bytes)) return std::nullopt;
    launch.arrays.push_back({id, &array.bytes});
  }
  return launch;
}

void DigestedLaunch::read_blocks(const std::function<void(const Requests&)>& visit, bool only_new_forms) const {
  std::unique_ptr<Resolver> resolver;  // large, and often not needed
  for (const trace::EventBatch& batch : blocks_) {
    if (only_new_forms && !std::ranges::binary_search(summary_->blocks_of_new_forms, batch.events.front().block))
      continue;
    if (!resolver) resolver = std::make_unique<Resolver>(*program_);
    resolver->for_each_stretch(batch, visit);
  }
}

void DigestedLaunch::show_new_forms(RequestCheck& check) const {
  check.on_launch_start(profile);
  read_blocks([&](const Requests& requests) { check.on_requests(requests); }, true);
  check.on_launch_end(profile);
}

}  // namespace stridelab::checks
