#include "runtime/core/ordering/host_watch.hpp"

#include <sys/mman.h>
#include <utility>
#include "base/lookup.hpp"
#include "host/address_space.hpp"

namespace stridelab::runtime {
namespace {

constexpr uint64_t page_bytes = trace::PagedBytes::page_bytes;
// Linux allows a process about 65,000 mappings, and each run splits one.
constexpr size_t max_runs = 8192;

void set_access(uint64_t begin, uint64_t end, int protection) {
  mprotect(host::bytes_at(begin), end - begin, protection);
}

trace::CallIndex present_viewer() { return running_callback() != nullptr ? *running_callback() : trace::none; }

}  // namespace

const trace::CallIndex*& running_callback() {
  thread_local const trace::CallIndex* call = nullptr;
  return call;
}

void HostWatch::add(trace::CallIndex call, trace::ByteUse use, trace::PagedBytes bytes) {
  if (bytes.runs.empty() || pages_visited_ > max_pages_visited) return;
  in_flight_.add(call, use, std::move(bytes));
  is_stale_ = true;
}

void HostWatch::forget(trace::CallIndex call) {
  in_flight_.forget(call);
  is_stale_ = true;
}

void HostWatch::lift() {
  for (const auto& [begin, run] : runs_) set_access(begin, run.end, PROT_READ | PROT_WRITE);
}

void HostWatch::find_runs(trace::CallIndex viewer) {
  runs_.clear();
  pages_visited_ += in_flight_.page_count();
  if (pages_visited_ > max_pages_visited) return;
  in_flight_.for_each_run(viewer, [&](uint64_t begin, uint64_t end, bool is_written) {
    Run* last = runs_.empty() ? nullptr : &runs_.rbegin()->second;
    if (last != nullptr && last->end == begin && last->is_written == is_written) {
      last->end = end;
    } else if (runs_.size() < max_runs) {
      runs_.emplace_hint(runs_.end(), begin, Run{end, is_written});
    } else {
      steps_ = max_steps + 1;
    }
  });
}

void HostWatch::protect() {
  order.settle();
  const trace::CallIndex viewer = present_viewer();
  if (is_stale_ || viewer != viewer_ || order.ended_count() != ended_count_) find_runs(viewer);
  is_stale_ = false;
  viewer_ = viewer;
  ended_count_ = order.ended_count();
  if (!runs_.empty()) is_in_use_ = true;
  for (const auto& [begin, run] : runs_) set_access(begin, run.end, run.is_written ? PROT_NONE : PROT_READ);
}

const HostWatch::Run* HostWatch::run_at(uint64_t address) const {
  const Run* run = base::starting_before(runs_, address);
  return run != nullptr && address < run->end ? run : nullptr;
}

bool HostWatch::protects(uint64_t address) const { return run_at(address) != nullptr; }

std::optional<HostWatch::Conflict> HostWatch::conflict_at(uint64_t address, bool writes) const {
  return in_flight_.find(present_viewer(), writes ? trace::ByteUse::write : trace::ByteUse::read, address);
}

bool HostWatch::open_page(uint64_t address) {
  const uint64_t page = address - address % page_bytes;
  set_access(page, page + page_bytes, PROT_READ | PROT_WRITE);
  return ++steps_ <= max_steps;
}

void HostWatch::close_page(uint64_t address) const {
  const uint64_t page = address - address % page_bytes;
  if (const Run* run = run_at(page)) set_access(page, page + page_bytes, run->is_written ? PROT_NONE : PROT_READ);
}

}  // namespace stridelab::runtime
