#include "cpu/execute/backup.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include "base/lookup.hpp"
#include "base/pages.hpp"
#include "base/rounding.hpp"

namespace stridelab::cpu {
namespace {

constexpr std::array<std::byte, Backup::page_bytes> blank_page{};
constexpr uint64_t slab_bytes = 4 << 20;
// A launch that replaces more than this runs with claims, which need no copy of it all.
constexpr uint64_t max_backup_bytes = uint64_t{2} << 30;

}  // namespace

void Backup::Part::save(Region& region, uint64_t address, uint64_t size_bytes) {
  // Nothing would show whether another block uses these bytes.
  if (!region.is_recorded) throw device::TrialFailed{};
  if (region.page_states == nullptr) region.page_states = whole_.page_states_of(region);
  const uint64_t offset = address - region.address;
  for (uint64_t page = offset / page_bytes; page * page_bytes < offset + size_bytes; ++page) {
    if (!is_saved(region, page)) save_page(region, page);
  }
  if (!is_shared_with_host(region)) return;
  std::byte* first = region.bytes + offset;
  if (!shared_stores_.empty() && std::to_address(shared_stores_.back().end()) == first) {
    shared_stores_.back() = {shared_stores_.back().data(), first + size_bytes};
    return;
  }
  if (shared_stores_.size() == shared_stores_.capacity()) whole_.count(std::span(shared_stores_).size_bytes());
  shared_stores_.emplace_back(first, size_bytes);
}

void Backup::Part::save_page(const Region& region, uint64_t page) {
  // First whatever may throw, so that no other worker is left waiting for the page.
  std::byte* room = room_for_page();
  if (pages_.size() == pages_.capacity()) pages_.reserve(2 * pages_.size() + 1);
  const std::atomic_ref state(region.page_states[page]);
  if (uint8_t expected = unsaved; !state.compare_exchange_strong(expected, being_saved)) {
    while (!is_saved(region, page)) std::this_thread::yield();
    return;
  }
  const std::span place(region.bytes + page * page_bytes, std::min(page_bytes, region.size_bytes - page * page_bytes));
  // Linux maps a fresh page twice if it is read before it is written, and interrupts every core the second time.
  __atomic_fetch_or(reinterpret_cast<volatile uint8_t*>(place.data()), 0, __ATOMIC_SEQ_CST);
  const bool is_blank = std::memcmp(place.data(), blank_page.data(), place.size()) == 0;
  if (!is_blank) {
    std::memcpy(room, place.data(), place.size());
    used_bytes_ += page_bytes;
  }
  pages_.push_back({place, is_blank ? blank_page.data() : room, is_shared_with_host(region)});
  state.store(saved, std::memory_order_release);
}

std::byte* Backup::Part::room_for_page() {
  if (used_bytes_ == slabs_.size() * slab_bytes) {
    whole_.count(slab_bytes);
    std::shared_ptr<void> slab = base::zeroed_pages(slab_bytes);
    if (!slab) throw device::TrialFailed{};
    slabs_.push_back(std::move(slab));
  }
  return static_cast<std::byte*>(slabs_[used_bytes_ / slab_bytes].get()) + used_bytes_ % slab_bytes;
}

void Backup::start(unsigned worker_count) {
  while (parts_.size() < worker_count) parts_.emplace_back(*this);
  page_states_.clear();
  held_bytes_ = 0;
  for (Part& part : parts_) {
    part.slabs_.resize(std::min<size_t>(part.slabs_.size(), part.used_bytes_ / slab_bytes + 2));
    held_bytes_ += part.slabs_.size() * slab_bytes;
    part.used_bytes_ = 0;
    part.pages_.clear();
    part.shared_stores_.clear();
  }
}

void Backup::undo() const {
  const auto put_back = [](const Part::Page& page, std::span<std::byte> bytes) {
    std::copy_n(page.old + (bytes.data() - page.place.data()), bytes.size(), bytes.data());
  };
  std::map<uint64_t, const Part::Page*> shared_pages;
  for (const Part& part : parts_) {
    for (const Part::Page& page : part.pages_) {
      if (page.is_shared_with_host) {
        shared_pages[reinterpret_cast<uint64_t>(page.place.data())] = &page;
      } else {
        put_back(page, page.place);
      }
    }
  }
  for (const Part& part : parts_) {
    for (std::span<std::byte> left : part.shared_stores_) {
      while (!left.empty()) {
        const Part::Page& page = **base::starting_before(shared_pages, reinterpret_cast<uint64_t>(left.data()));
        const size_t count = std::min<size_t>(left.size(), std::to_address(page.place.end()) - left.data());
        put_back(page, left.first(count));
        left = left.subspan(count);
      }
    }
  }
}

uint64_t Backup::largest_region_bytes() const {
  uint64_t largest_bytes = 0;
  for (const auto& [region, states] : page_states_) largest_bytes = std::max(largest_bytes, region.second);
  return largest_bytes;
}

uint8_t* Backup::page_states_of(const Region& region) {
  const std::lock_guard lock(mutex_);
  return page_states_.try_emplace({region.address, region.size_bytes}, base::divide_up(region.size_bytes, page_bytes))
      .first->second.data();
}

void Backup::count(uint64_t size_bytes) {
  held_bytes_ += size_bytes;
  if (held_bytes_ > max_backup_bytes) throw device::TrialFailed{};
}

}  // namespace stridelab::cpu
