#include "cpu/global_memory.hpp"

#include <cstdlib>

#include "base/lookup.hpp"
#include "base/pages.hpp"

namespace stridelab::cpu {
namespace {

constexpr uint64_t granule_bytes = device::AddressMap::granule_bytes;

}  // namespace

uint64_t GlobalMemory::allocate(uint64_t size_bytes, device::Visibility visibility, trace::Space space,
                                bool is_recorded) {
  const std::optional<device::Placement> place = addresses_.next(size_bytes);
  if (!place || place->size_bytes > free_bytes_) return 0;
  const bool on_host_too = visibility == device::Visibility::host_too;
  auto storage = on_host_too ? base::zeroed_pages(place->reach_end - place->reach_begin, place->reach_begin)
                             : base::zeroed_pages(place->size_bytes, 0);
  if (!storage) return 0;
  std::byte* start = static_cast<std::byte*>(storage.get()) + (on_host_too ? place->address - place->reach_begin : 0);
  allocations_[place->reach_begin] = {
      {place->address, place->size_bytes, start, space, is_recorded}, std::move(storage), place->reach_end};
  addresses_.take(*place);
  free_bytes_ -= place->size_bytes;
  return place->address;
}

void GlobalMemory::free(uint64_t address) {
  const auto entry = std::prev(allocations_.upper_bound(address));
  Allocation& allocation = entry->second;
  free_bytes_ += allocation.region.size_bytes;
  if (addresses_.release(allocation.region.size_bytes)) {
    allocation = {.reach_end = allocation.reach_end};
  } else {
    allocations_.erase(entry);
  }
}

GlobalMemory::Allocation* GlobalMemory::allocation_reaching(uint64_t address) {
  Allocation* allocation = base::starting_before(allocations_, address);
  return allocation && address < allocation->reach_end ? allocation : nullptr;
}

std::span<std::byte> GlobalMemory::bytes(uint64_t address, uint64_t size_bytes) {
  if (size_bytes == 0) return {};
  const Allocation* allocation = allocation_reaching(address);
  if (!allocation || !allocation->region.holds(address, size_bytes)) throw std::out_of_range("not device memory");
  return {allocation->region.bytes + (address - allocation->region.address), size_bytes};
}

Region GlobalMemory::region_at(uint64_t address) {
  Allocation* allocation = allocation_reaching(address);
  if (!allocation) return {};
  if (allocation->region.holds(address, 1)) return allocation->region;
  const uint64_t piece_address = address / granule_bytes * granule_bytes;
  const std::lock_guard lock(stray_mutex_);
  trace::Bytes& piece = allocation->stray_pieces.try_emplace(piece_address, granule_bytes).first->second;
  return {piece_address, granule_bytes, piece.data(), allocation->region.space, allocation->region.is_recorded};
}

}  // namespace stridelab::cpu
