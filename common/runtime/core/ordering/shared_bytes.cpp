#include "runtime/core/ordering/shared_bytes.hpp"

#include <algorithm>
#include <utility>
#include "base/rounding.hpp"

namespace stridelab::runtime {

SharedBytes::SharedBytes(Context& context) : context_(context), is_watched_(context.records_values()) {}

host::AddressRange SharedBytes::shared_range_at(uint64_t address) {
  for (const auto& [range, is_shared] : recent_blocks_) {
    if (range.holds(address)) return is_shared ? range : host::AddressRange{};
  }
  const Block* block = context_.blocks.live_cuda_block_at(address);
  if (block == nullptr) return {};
  recent_blocks_[turn_++ % recent_blocks_.size()] = {block->range(), block->is_shared_with_host()};
  return shared_range_at(address);
}

void SharedBytes::add(uint64_t begin, uint64_t end, bool writes) {
  if (!is_watched_) return;
  trace::PagedBytes& bytes = writes ? written_ : read_;
  if (const host::AddressRange block = shared_range_at(begin); block.size_bytes != 0) {
    bytes.add(begin, std::min(end, block.end()));
  } else if (context_.registered.range_at(begin)) {
    // Its first and last pages may hold anything else of the program's, its stack included.
    constexpr uint64_t page_bytes = trace::PagedBytes::page_bytes;
    bytes.add(base::round_up(begin, page_bytes), end - end % page_bytes);
  }
}

void SharedBytes::add(const trace::EventBatch& batch, const trace::Kernel& kernel) {
  if (!is_watched_ || !context_.blocks.has_shared_blocks()) return;
  // Such a kernel hands values to the host while it runs.
  const auto reaches_host = [](const trace::Site& site) {
    return site.scope == trace::Scope::system && !site.is_volatile;
  };
  if (std::ranges::any_of(kernel.sites, reaches_host)) return;
  for (const trace::Event& event : batch.events) {
    if (!event.is_access() || event.space != trace::Space::global || event.faulted ||
        kernel.sites[event.site].is_volatile)
      continue;
    if (shared_range_at(batch.address(event, std::countr_zero(event.lanes))).size_bytes == 0) continue;
    uint64_t begin = 0, end = 0;
    trace::for_each_lane(event.lanes, [&](int lane) {
      const uint64_t address = batch.address(event, lane);
      if (address < begin || address > end) {
        if (begin != end) add(begin, end, event.writes());
        begin = end = address;
      }
      end = std::max(end, address + event.width_bytes);
    });
    add(begin, end, event.writes());
  }
}

void SharedBytes::add(const digest::Summary& launch) {
  for (const auto& [address, bytes] : launch.arrays) {
    const uint64_t size_bytes = is_watched_ ? shared_range_at(address).size_bytes : 0;
    for (const model::ByteSet* set : {&bytes.read, &bytes.read_back, &bytes.written, &bytes.atomic}) {
      set->for_each_stretch(0, size_bytes, true, [&](uint64_t begin, uint64_t end) {
        add(address + begin, address + end, set == &bytes.written || set == &bytes.atomic);
      });
    }
  }
}

void SharedBytes::hand_over(trace::CallIndex call) {
  context_.host_watch.add(call, trace::ByteUse::write, std::exchange(written_, {}));
  context_.host_watch.add(call, trace::ByteUse::read, std::exchange(read_, {}));
}

void report_early_access(Operation& call, const HostWatch::Conflict& conflict, bool writes) {
  call.context.host_watch.forget(conflict.call);
  const Block* block = call.block_at({conflict.address, 1});
  if (block == nullptr) return;
  trace::Call access{.kind = trace::CallKind::early_access};
  access.runs_host_code = running_callback() != nullptr;
  access.overtaken = conflict.call;
  const uint32_t element_bytes = std::max(block->record.type.element_bytes, 1U);
  access.views = {
      {.allocation = block->record.id,
       .address = conflict.address,
       .type = {.element_bytes = (conflict.address - block->record.address) % element_bytes == 0 ? element_bytes : 1},
       .is_read = !writes,
       .is_written = writes}};
  call.send_call(std::move(access));
}

}  // namespace stridelab::runtime
