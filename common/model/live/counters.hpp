// Nsight Compute's counters of requests.
#pragma once

#include "model/live/tally.hpp"
#include "model/results.hpp"

namespace stridelab::model {

// Of the tally, only the number of requests and their costs count.
inline void count_requests(trace::EventKind kind, trace::Space space, const Tally& tally, Counters& counters) {
  const bool is_load = kind == trace::EventKind::load;
  if (kind == trace::EventKind::atomic) {
    counters.atomic_requests += tally.request_count;
  } else if (space == trace::Space::global) {
    (is_load ? counters.load_requests : counters.store_requests) += tally.request_count;
    (is_load ? counters.load_sectors : counters.store_sectors) += tally.sectors;
    (is_load ? counters.load_bytes : counters.store_bytes) += tally.used_bytes;
  } else if (space == trace::Space::shared) {
    (is_load ? counters.shared_load_requests : counters.shared_store_requests) += tally.request_count;
    (is_load ? counters.load_bank_conflicts : counters.store_bank_conflicts) += tally.bank_conflicts;
  }
}

inline void count_request(const trace::EventBatch& batch, const trace::Event& event, const Footprint& footprint,
                          Counters& counters) {
  Tally one{.request_count = 1, .used_bytes = footprint.distinct_bytes};
  if (event.kind != trace::EventKind::atomic) {
    if (event.space == trace::Space::global) one.sectors = footprint.sector_count(event.address);
    if (event.space == trace::Space::shared) one.bank_conflicts = footprint.bank_conflicts(batch, event);
  }
  count_requests(event.kind, event.space, one, counters);
}

}  // namespace stridelab::model
