#include "trace/ordering/bytes_in_flight.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace stridelab::trace {
namespace {

using Bits = PagedBytes::Bits;
constexpr uint64_t page_bytes = PagedBytes::page_bytes, word_bits = PagedBytes::word_bits;

uint64_t word_of(const PagedBytes::Page& page, size_t index) { return page ? (*page)[index] : ~uint64_t{0}; }

std::optional<uint64_t> first_common_offset(const PagedBytes::Page& one, const PagedBytes::Page& other) {
  for (size_t index = 0; index < Bits{}.size(); ++index) {
    if (const uint64_t common = word_of(one, index) & word_of(other, index))
      return index * word_bits + std::countr_zero(common);
  }
  return std::nullopt;
}

// False if nothing is left.
bool subtract(PagedBytes::Page& from, const PagedBytes::Page& taken) {
  if (!taken) return false;
  if (!from) (from = std::make_unique<Bits>())->fill(~uint64_t{0});
  uint64_t left = 0;
  for (size_t index = 0; index < from->size(); ++index) left |= (*from)[index] &= ~(*taken)[index];
  return left != 0;
}

}  // namespace

void PagedBytes::add(uint64_t begin, uint64_t end) {
  while (begin < end) {
    const uint64_t page = begin - begin % page_bytes, stop = std::min(end, page + page_bytes);
    const bool is_whole = stop - begin == page_bytes;
    if (latest_ == nullptr || latest_address_ != page) {
      const size_t page_count = pages.size();
      const auto entry = pages.try_emplace(pages.end(), page);  // most come in order
      if (pages.size() != page_count && !is_whole) entry->second = std::make_unique<Bits>();
      latest_ = &entry->second;
      latest_address_ = page;
    }
    if (is_whole) latest_->reset();
    while (*latest_ && begin < stop) {
      const uint64_t count = std::min(stop - begin, word_bits - begin % word_bits);
      (**latest_)[(begin - page) / word_bits] |= ~uint64_t{0} >> (word_bits - count) << (begin % word_bits);
      begin += count;
    }
    begin = stop;
  }
}

void BytesInFlight::add(CallIndex call, ByteUse use, PagedBytes bytes, const OnConflict& on_conflict) {
  // Only when the pages have doubled, so that the cost of a call stays constant on average.
  if (pages_.size() > 2 * swept_page_count_) {
    for_each_page(none, [](uint64_t, bool) {});
    swept_page_count_ = pages_.size();
  }
  auto next = pages_.end();
  for (auto& [page, used] : bytes.pages) {
    if (next == pages_.end() || next->first != page) next = pages_.try_emplace(next, page);
    std::vector<Held>& all = (next++)->second;
    held_bytes_ -= size_bytes_of(all);
    for (Held& held : all) {
      if (held.call == call) continue;
      if (order_.precedes(held.call, call)) {
        // Whatever misses the earlier use misses this one too, so the earlier is needed only where it says more.
        const bool is_replaced = held.use == use || use == ByteUse::write;
        if (order_.has_ended(held.call) || (is_replaced && !subtract(held.bytes, used))) held.call = none;
      } else if (const auto offset = first_common_offset(held.bytes, used); offset && uses_conflict(held.use, use)) {
        if (on_conflict) on_conflict({held.call, held.use, page + *offset});
        if (use == ByteUse::write && !subtract(held.bytes, used)) held.call = none;
      }
    }
    std::erase_if(all, [](const Held& held) { return held.call == none; });
    all.push_back({call, use, std::move(used)});
    held_bytes_ += size_bytes_of(all);
  }
}

std::optional<BytesInFlight::Conflict> BytesInFlight::find(CallIndex call, ByteUse use, uint64_t address) const {
  const uint64_t offset = address % page_bytes;
  const auto page = pages_.find(address - offset);
  if (page == pages_.end()) return std::nullopt;
  for (const Held& held : std::views::reverse(page->second)) {
    const bool covers = (word_of(held.bytes, offset / word_bits) >> (offset % word_bits) & 1) != 0;
    if (covers && uses_conflict(held.use, use) && !order_.precedes(held.call, call))
      return Conflict{held.call, held.use, address};
  }
  return std::nullopt;
}

void BytesInFlight::forget(CallIndex call) {
  for (auto& [page, all] : pages_) drop_if(all, [&](const Held& held) { return held.call == call; });
}

void BytesInFlight::for_each_page(CallIndex call, const std::function<void(uint64_t, bool)>& visit) {
  for (auto entry = pages_.begin(); entry != pages_.end();) {
    std::vector<Held>& all = entry->second;
    drop_if(all, [&](const Held& held) { return order_.has_ended(held.call); });
    bool is_used = false, is_written = false;
    for (const Held& held : all) {
      if (call != none && order_.precedes(held.call, call)) continue;
      is_used = true;
      is_written |= held.use != ByteUse::read;
    }
    if (is_used) visit(entry->first, is_written);
    entry = all.empty() ? pages_.erase(entry) : std::next(entry);
  }
}

uint64_t BytesInFlight::size_bytes() const {
  constexpr uint64_t node_bytes = 80;
  return pages_.size() * node_bytes + held_bytes_;
}

uint64_t BytesInFlight::size_bytes_of(const std::vector<Held>& all) {
  uint64_t total_bytes = 0;
  for (const Held& held : all) total_bytes += sizeof(held) + (held.bytes ? sizeof(Bits) : 0);
  return total_bytes;
}

void BytesInFlight::drop_if(std::vector<Held>& all, const std::function<bool(const Held&)>& is_dropped) {
  held_bytes_ -= size_bytes_of(all);
  std::erase_if(all, is_dropped);
  held_bytes_ += size_bytes_of(all);
}

}  // namespace stridelab::trace
