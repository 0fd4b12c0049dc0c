#include "gpu/memory.hpp"

#include <unistd.h>

#include <cstring>

#include "base/lookup.hpp"
#include "base/pages.hpp"
#include "base/rounding.hpp"

namespace stridelab::gpu {
namespace {

using device::Visibility;

// On both sides of an allocation at a real address, for accesses that stray a little.
constexpr uint64_t margin_bytes = 64 << 10;

}  // namespace

uint64_t Memory::allocate(uint64_t size_bytes, Visibility visibility, trace::Space space) {
  Allocation allocation =
      addresses_ == Addresses::real ? real(size_bytes, visibility) : translated(size_bytes, visibility);
  if (!allocation.storage) return 0;
  allocation.space = space;
  table_is_stale_ = true;
  return allocations_.emplace(allocation.region.reach_begin, std::move(allocation)).first->second.region.begin;
}

Memory::Allocation Memory::on_card(uint64_t size_bytes, Visibility visibility) {
  const uint64_t address = hardware_.allocate(size_bytes, visibility);
  if (address == 0) return {};
  hardware_.fill(address, std::byte{}, size_bytes);
  return {.region = {.storage = address},
          .storage = {reinterpret_cast<void*>(address), [this, address](void*) { hardware_.free(address); }}};
}

// Managed and pinned memory stay on the host, where the program expects them, and kernels reach across.
Memory::Allocation Memory::on_host(const device::Placement& placement) {
  const uint64_t reach_bytes = placement.reach_end - placement.reach_begin;
  std::shared_ptr<void> reach = base::zeroed_pages(reach_bytes, placement.reach_begin);
  if (!reach) return {};
  const auto page_bytes = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const uint64_t lead_bytes = placement.address % page_bytes;
  void* pages = reinterpret_cast<void*>(placement.address - lead_bytes);
  const uint64_t address = hardware_.share(pages, base::round_up(lead_bytes + placement.size_bytes, page_bytes));
  if (address == 0) return {};
  const auto unshare_then_unmap = [this, reach](void* shared) { hardware_.unshare(shared); };
  return {.region = {.storage = address + lead_bytes}, .storage = {pages, unshare_then_unmap}, .is_on_host = true};
}

Memory::Allocation Memory::real(uint64_t size_bytes, Visibility visibility) {
  if (size_bytes > hardware_.free_bytes()) return {};
  Allocation allocation = on_card(size_bytes + 2 * margin_bytes, visibility);
  const uint64_t begin = allocation.region.storage + margin_bytes;
  allocation.region = {begin - margin_bytes, begin + size_bytes + margin_bytes, begin, begin + size_bytes, begin};
  return allocation;
}

Memory::Allocation Memory::translated(uint64_t size_bytes, Visibility visibility) {
  const std::optional<device::Placement> placement = map_.next(size_bytes);
  if (!placement) return {};
  Allocation allocation =
      visibility == Visibility::host_too ? on_host(*placement) : on_card(placement->size_bytes, visibility);
  if (!allocation.storage) return {};
  map_.take(*placement);
  allocation.region = {placement->reach_begin, placement->reach_end, placement->address,
                       placement->address + placement->size_bytes, allocation.region.storage};
  return allocation;
}

uint64_t Memory::allocate_hidden(uint64_t size_bytes) {
  // It takes a place as well, so that later allocations lie where they do on the CPU device.
  if (const auto placement = map_.next(size_bytes)) map_.take(*placement);
  const uint64_t address = hardware_.allocate_for("a kernel's constant data", size_bytes + 1);
  hardware_.fill(address, std::byte{}, size_bytes + 1);
  return address | wire::hidden_tag;
}

void Memory::adopt(uint64_t address, uint64_t size_bytes) {
  allocations_[address] = {{address, address + size_bytes, address, address + size_bytes, address}};
  table_is_stale_ = true;
}

void Memory::free(uint64_t address) {
  const auto found = std::prev(allocations_.upper_bound(address));
  wire::Region& region = found->second.region;
  table_is_stale_ = true;
  if (addresses_ == Addresses::translated && map_.release(region.end - region.begin)) {
    region.end = region.begin;
    found->second.storage.reset();
  } else {
    allocations_.erase(found);
  }
}

const Memory::Allocation* Memory::reaching(uint64_t address) const {
  const Allocation* allocation = base::starting_before(allocations_, address);
  return allocation && address < allocation->region.reach_end ? allocation : nullptr;
}

uint64_t Memory::storage_of(uint64_t address) const {
  const Allocation* allocation = reaching(address);
  return allocation ? allocation->region.storage + (address - allocation->region.begin) : address & ~wire::tag_mask;
}

bool Memory::is_on_host(uint64_t address) const {
  const Allocation* allocation = reaching(address);
  return allocation && allocation->is_on_host;
}

void Memory::read(uint64_t address, std::span<std::byte> into) {
  if (into.empty()) return;
  if (!is_on_host(address)) return hardware_.read(storage_of(address), into);
  std::memmove(into.data(), reinterpret_cast<const void*>(address), into.size());
}

void Memory::write(uint64_t address, std::span<const std::byte> from) {
  if (from.empty()) return;
  if (!is_on_host(address)) return hardware_.write(storage_of(address), from);
  std::memmove(reinterpret_cast<void*>(address), from.data(), from.size());
}

void Memory::fill(uint64_t address, std::byte value, uint64_t size_bytes) {
  if (size_bytes == 0) return;
  if (!is_on_host(address)) return hardware_.fill(storage_of(address), value, size_bytes);
  std::memset(reinterpret_cast<void*>(address), std::to_integer<int>(value), size_bytes);
}

trace::Space Memory::space_at(uint64_t address) const {
  const Allocation* allocation = reaching(address);
  return allocation ? allocation->space : trace::Space::global;
}

std::vector<wire::Region> Memory::regions() const {
  std::vector<wire::Region> all;
  all.reserve(allocations_.size());
  for (const auto& [reach_begin, allocation] : allocations_) all.push_back(allocation.region);
  return all;
}

void Memory::describe(wire::Settings& settings) {
  if (scratch_ == 0) {
    scratch_ = hardware_.allocate_for("stray accesses", wire::scratch_bytes + wire::refusals_bytes);
    hardware_.fill(scratch_, std::byte{}, wire::scratch_bytes);
  }
  if (table_is_stale_ && !allocations_.empty()) {
    const std::vector<wire::Region> table = regions();
    if (table.size() > table_capacity_) {
      if (table_ != 0) hardware_.free(table_);
      table_capacity_ = 2 * table.size();
      table_ = hardware_.allocate_for("the table of allocations", table_capacity_ * sizeof(wire::Region));
    }
    hardware_.write(table_, std::as_bytes(std::span(table)));
    table_is_stale_ = false;
  }
  settings.regions = table_;
  settings.region_count = allocations_.size();
  settings.scratch = scratch_;
  settings.refusals = scratch_ + wire::scratch_bytes;
}

}  // namespace stridelab::gpu
