#include "trace/ordering/bytes_in_flight.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "base/lookup.hpp"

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
    const uint64_t page = begin - begin % page_bytes;
    const bool is_whole = begin == page && end - begin >= page_bytes;
    const uint64_t stop = is_whole ? end - end % page_bytes : std::min(end, page + page_bytes);
    if (latest_ == nullptr || latest_address_ != page) {
      latest_ = &runs.try_emplace(runs.end(), page)->second;  // most come in order
      latest_address_ = page;
      if (latest_->end == 0 && !is_whole) *latest_ = {page + page_bytes, std::make_unique<Bits>()};
    }
    if (is_whole) *latest_ = {std::max(latest_->end, stop)};
    while (latest_->bytes && begin < stop) {
      const uint64_t count = std::min(stop - begin, word_bits - begin % word_bits);
      (*latest_->bytes)[(begin - page) / word_bits] |= ~uint64_t{0} >> (word_bits - count) << (begin % word_bits);
      begin += count;
    }
    begin = stop;
  }
}

// Returns the first run from that address on.
BytesInFlight::Runs::iterator BytesInFlight::split_at(uint64_t address) {
  const auto next = runs_.lower_bound(address);
  if (next == runs_.begin() || std::prev(next)->second.end <= address) return next;
  Run& before = std::prev(next)->second;
  Run rest{std::exchange(before.end, address)};
  for (const Held& held : before.held) rest.held.push_back({held.call, held.use});
  held_bytes_ += size_bytes_of(rest.held);
  return runs_.emplace_hint(next, address, std::move(rest));
}

void BytesInFlight::add(CallIndex call, ByteUse use, PagedBytes bytes, const OnConflict& on_conflict) {
  // Only when the runs have doubled, so that the cost of a call stays constant on average.
  if (runs_.size() > 2 * swept_run_count_) drop_ended_work();
  for (auto& [begin, used] : bytes.runs) {
    split_at(used.end);
    auto run = split_at(begin);
    for (uint64_t address = begin; address < used.end; address = (run++)->second.end) {
      const uint64_t next_held = run == runs_.end() ? used.end : std::min(run->first, used.end);
      if (address < next_held) run = runs_.emplace_hint(run, address, Run{next_held});
      add_to_run(*run, {call, use, std::exchange(used.bytes, nullptr)}, on_conflict);
    }
  }
}

void BytesInFlight::add_to_run(Runs::value_type& run, Held added, const OnConflict& on_conflict) {
  const auto& [call, use, used] = added;
  std::vector<Held>& all = run.second.held;
  held_bytes_ -= size_bytes_of(all);
  for (Held& held : all) {
    if (held.call == call) continue;
    if (order_.precedes(held.call, call)) {
      // Whatever misses the earlier use misses this one too, so the earlier is needed only where it says more.
      const bool is_replaced = held.use == use || use == ByteUse::write;
      if (order_.has_ended(held.call) || (is_replaced && !subtract(held.bytes, used))) held.call = none;
    } else if (const auto offset = first_common_offset(held.bytes, used); offset && uses_conflict(held.use, use)) {
      if (on_conflict) on_conflict({held.call, held.use, run.first + *offset});
      if (use == ByteUse::write && !subtract(held.bytes, used)) held.call = none;
    }
  }
  std::erase_if(all, [](const Held& held) { return held.call == none; });
  all.push_back(std::move(added));
  held_bytes_ += size_bytes_of(all);
}

std::optional<BytesInFlight::Conflict> BytesInFlight::find(CallIndex call, ByteUse use, uint64_t address) const {
  const uint64_t offset = address % page_bytes;
  const Run* run = base::starting_before(runs_, address);
  if (run == nullptr || run->end <= address) return std::nullopt;
  for (const Held& held : std::views::reverse(run->held)) {
    const bool covers = (word_of(held.bytes, offset / word_bits) >> (offset % word_bits) & 1) != 0;
    if (covers && uses_conflict(held.use, use) && !order_.precedes(held.call, call))
      return Conflict{held.call, held.use, address};
  }
  return std::nullopt;
}

void BytesInFlight::forget(CallIndex call) {
  for (auto& [begin, run] : runs_) drop_if(run.held, [&](const Held& held) { return held.call == call; });
}

void BytesInFlight::drop_ended_work() {
  for (auto& [begin, run] : runs_) drop_if(run.held, [&](const Held& held) { return order_.has_ended(held.call); });
  std::erase_if(runs_, [](const auto& entry) { return entry.second.held.empty(); });
  swept_run_count_ = runs_.size();
}

void BytesInFlight::for_each_run(CallIndex call, const std::function<void(uint64_t, uint64_t, bool)>& visit) {
  drop_ended_work();
  for (const auto& [begin, run] : runs_) {
    bool is_used = false, is_written = false;
    for (const Held& held : run.held) {
      if (call != none && order_.precedes(held.call, call)) continue;
      is_used = true;
      is_written |= held.use != ByteUse::read;
    }
    if (is_used) visit(begin, run.end, is_written);
  }
}

uint64_t BytesInFlight::page_count() const {
  uint64_t covered_bytes = 0;
  for (const auto& [begin, run] : runs_) covered_bytes += run.end - begin;
  return covered_bytes / page_bytes;
}

uint64_t BytesInFlight::size_bytes() const {
  constexpr uint64_t node_bytes = 88;
  return runs_.size() * node_bytes + held_bytes_;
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
