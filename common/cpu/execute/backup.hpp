// What a trial's stores replaced, page by page, so that the whole launch can be undone.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "cpu/global_memory.hpp"

namespace stridelab::cpu {

class Backup {
 public:
  static constexpr uint64_t page_bytes = 4096;  // counted from the start of a region

  // One worker's. It keeps its memory from one launch to the next.
  class Part {
   public:
    explicit Part(Backup& whole) : whole_(whole) {}

    static bool is_saved(const Region& region, uint64_t page) {
      return std::atomic_ref(region.page_states[page]).load(std::memory_order_acquire) == saved;
    }
    // If so, there is no need to call save(). It may say no for bytes that are saved.
    [[nodiscard]] static bool has_saved(const Region& region, uint64_t address, uint64_t size_bytes) {
      if (region.page_states == nullptr || size_bytes > page_bytes || is_shared_with_host(region)) return false;
      const uint64_t offset = address - region.address;
      return is_saved(region, offset / page_bytes) && is_saved(region, (offset + size_bytes - 1) / page_bytes);
    }
    // Before a store to global memory that the region holds. Throws device::TrialFailed.
    [[gnu::noinline]] void save(Region& region, uint64_t address, uint64_t size_bytes);

   private:
    friend class Backup;
    struct Page {
      std::span<std::byte> place;
      const std::byte* old = nullptr;
      bool is_shared_with_host = false;
    };

    static bool is_shared_with_host(const Region& region) {
      return reinterpret_cast<uint64_t>(region.bytes) == region.address;
    }
    void save_page(const Region& region, uint64_t page);
    std::byte* room_for_page();

    Backup& whole_;
    std::vector<Page> pages_;
    std::vector<std::shared_ptr<void>> slabs_;
    uint64_t used_bytes_ = 0;  // of the slabs
    // The host's other threads may be using the rest of such a page, so only these bytes are put back.
    std::vector<std::span<std::byte>> shared_stores_;
  };

  // These three are not for the time in which workers run.
  void start(unsigned worker_count);
  void undo() const;
  [[nodiscard]] uint64_t largest_region_bytes() const;
  Part& part(unsigned worker) { return parts_[worker]; }

 private:
  enum PageState : uint8_t { unsaved, being_saved, saved };

  uint8_t* page_states_of(const Region& region);
  void count(uint64_t size_bytes);

  std::deque<Part> parts_;
  std::mutex mutex_;
  std::map<std::pair<uint64_t, uint64_t>, std::vector<uint8_t>> page_states_;  // by a region's address and size
  std::atomic<uint64_t> held_bytes_ = 0;
};

}  // namespace stridelab::cpu
