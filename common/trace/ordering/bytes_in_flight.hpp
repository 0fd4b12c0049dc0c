// The bytes that unfinished work reads and writes, in runs of pages.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include "trace/ordering/call_order.hpp"

namespace stridelab::trace {

enum class ByteUse : uint8_t {
  read,
  write,
  signal,  // an atomic or volatile access, which is meant to meet others of its kind
};

constexpr bool uses_conflict(ByteUse one, ByteUse other) { return one != other || one == ByteUse::write; }

// A set of addresses.
class PagedBytes {
 public:
  static constexpr uint64_t page_bytes = 4096, word_bits = 64;
  using Bits = std::array<uint64_t, page_bytes / word_bits>;
  using Page = std::unique_ptr<Bits>;  // null for all of the page

  // Whole pages, or some bytes of one.
  struct Run {
    uint64_t end = 0;
    Page bytes;
  };

  void add(uint64_t begin, uint64_t end);

  std::map<uint64_t, Run> runs;  // by address; a long one may cover others

 private:
  Run* latest_ = nullptr;
  uint64_t latest_address_ = 0;
};

class BytesInFlight {
 public:
  struct Conflict {
    CallIndex call = none;
    ByteUse use = ByteUse::read;
    uint64_t address = 0;
  };
  using OnConflict = std::function<void(const Conflict&)>;

  explicit BytesInFlight(const CallOrder& order) : order_(order) {}

  // Tells of the earlier work that this use conflicts with, once for each run, and then holds the use.
  void add(CallIndex call, ByteUse use, PagedBytes bytes, const OnConflict& on_conflict = {});
  // The latest work that one byte's use by `call` conflicts with.
  [[nodiscard]] std::optional<Conflict> find(CallIndex call, ByteUse use, uint64_t address) const;
  void forget(CallIndex call);

  // Calls visit(begin, end, is_written), in order, for the pages with work that `call` does not come after.
  void for_each_run(CallIndex call, const std::function<void(uint64_t, uint64_t, bool)>& visit);
  [[nodiscard]] uint64_t page_count() const;
  [[nodiscard]] uint64_t size_bytes() const;

 private:
  struct Held {
    CallIndex call = none;
    ByteUse use = ByteUse::read;
    PagedBytes::Page bytes;
  };

  // Pages that the same work uses. Only a single page can be used in part.
  struct Run {
    uint64_t end = 0;
    std::vector<Held> held;
  };
  using Runs = std::map<uint64_t, Run>;

  Runs::iterator split_at(uint64_t address);
  void add_to_run(Runs::value_type& run, Held added, const OnConflict& on_conflict);
  void drop_ended_work();
  static uint64_t size_bytes_of(const std::vector<Held>& all);
  void drop_if(std::vector<Held>& all, const std::function<bool(const Held&)>& is_dropped);

  const CallOrder& order_;
  Runs runs_;                // by address; no two overlap
  uint64_t held_bytes_ = 0;  // the memory that the vectors in runs_ take
  uint64_t swept_run_count_ = 0;
};

}  // namespace stridelab::trace
