// Gathers what one call does to memory that the host shares, for the HostWatch.
#pragma once

#include "digest/summary.hpp"
#include "runtime/core/operation.hpp"

namespace stridelab::runtime {

class SharedBytes {
 public:
  explicit SharedBytes(Context& context);

  // Ranges of other memory are ignored.
  void add(uint64_t begin, uint64_t end, bool writes);
  void add(const trace::EventBatch& batch, const trace::Kernel& kernel);
  void add(const digest::Summary& launch);

  // After the call has been sent.
  void hand_over(trace::CallIndex call);

 private:
  // The shared block that holds the address, or an empty range.
  host::AddressRange shared_range_at(uint64_t address);

  Context& context_;
  bool is_watched_;
  trace::PagedBytes read_, written_;
  std::array<std::pair<host::AddressRange, bool>, 4> recent_blocks_{};  // and whether each is shared
  size_t turn_ = 0;
};

// Records that the host touched that byte too early.
void report_early_access(Operation& call, const HostWatch::Conflict& conflict, bool writes);

}  // namespace stridelab::runtime
