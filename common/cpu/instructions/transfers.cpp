#include "cpu/instructions/transfers.hpp"

#include <algorithm>

#include <cstring>
#include <utility>
#include "cpu/instructions/lanewise.hpp"
#include "cpu/instructions/requests.hpp"
#include "cpu/instructions/vector_unit.hpp"

namespace stridelab::cpu {
namespace {

using trace::EventKind;
constexpr int half_warp = warp_lanes / 2;

[[gnu::noinline]] void learn_pattern(SiteCache& site, const LaneAddresses& addresses, LaneMask lanes,
                                     int64_t width_bytes) {
  const uint64_t first_address = addresses[std::countr_zero(lanes)];
  int64_t lowest = 0, highest = 0;
  bool contiguous = lanes == all_lanes, uniform = lanes == all_lanes;
  site.offset_bits = 0;
  for (int lane = 0; lane < warp_lanes; ++lane) {
    const auto offset = static_cast<int64_t>(lanes & lane_bits[lane] ? addresses[lane] - first_address : 0);
    site.pattern[lane] = offset;
    site.short_pattern[lane] = static_cast<uint32_t>(offset);
    site.offset_bits |= offset;
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
    const uint64_t within_half = addresses[lane] - addresses[lane / half_warp * half_warp];
    contiguous &= within_half == static_cast<uint64_t>(lane % half_warp * width_bytes);
    uniform &= within_half == 0;
  }
  site.lanes = lanes;
  site.shape = contiguous ? SiteCache::contiguous_halves : uniform ? SiteCache::uniform_halves : SiteCache::scattered;
  site.lowest_offset = lowest;
  site.span_bytes =
      std::min<uint64_t>(static_cast<uint64_t>(highest) - static_cast<uint64_t>(lowest), INT64_MAX) + width_bytes;
}

template <class Word, class Pattern>
bool follows_pattern(const Word* row, const Pattern& pattern, LaneMask lanes) {
  const Word first = row[std::countr_zero(lanes)];
  const auto deviation = [&](int lane) -> Word { return row[lane] - first - pattern[lane]; };
  Word deviations = 0;
  if (lanes == all_lanes) {
#pragma GCC unroll 4
    for (int lane = 0; lane < warp_lanes; ++lane) deviations |= deviation(lane);
  } else {
    for (int lane = 0; lane < warp_lanes; ++lane)
      deviations |= deviation(lane) & (lanes & lane_bits[lane] ? ~Word{0} : 0);
  }
  return deviations == 0;
}

// Moves `values`, which has a place for each of the 32 lanes, from or to memory.
template <size_t width, EventKind kind>
struct Transfer {
  static void move(std::byte* value, std::byte* memory, size_t size_bytes = width) {
    std::memcpy(kind == EventKind::load ? value : memory, kind == EventKind::load ? memory : value, size_bytes);
  }

  // A request that repeats its site's pattern within one region needs one check, not 32.
  static void run(const Op& op, Warp& warp, LaneMask lanes, std::byte* values) {
    SiteCache& site = warp.block.sites[op.site];
    const int first_lane = std::countr_zero(lanes);
    const bool is_short = op.mode.variant & short_address;
    const uint64_t address =
        op.immediate + (is_short ? warp.row<uint32_t>(op.in[0])[first_lane] : warp.row<uint64_t>(op.in[0])[first_lane]);
    const bool repeats =
        lanes == site.lanes && (is_short ? follows_pattern(warp.row<uint32_t>(op.in[0]), site.short_pattern, lanes)
                                         : follows_pattern(warp.row<uint64_t>(op.in[0]), site.pattern, lanes));
    if (!(repeats && fits(site, address)) && !relearn(op, warp, lanes, values, repeats)) [[unlikely]]
      return;

    if (must_claim(warp, site.region, kind)) claim(*warp.block.claimant, site, address);
    if (kind == EventKind::store && must_back_up(warp, site.region)) back_up(*warp.block.backup, site, address);
    site.latest_address = address;
    if (site.region.space == trace::Space::local)
      move_local(site, warp, address, values);
    else
      move_lanes(site, site.region.bytes + (address - site.region.address), values);
    if (site.region.is_recorded) record(op, warp, site, address, values);
  }

  static bool fits(const SiteCache& site, uint64_t address) {
    return site.region.holds(address + site.lowest_offset, site.span_bytes) &&
           (address | site.offset_bits) % width == 0;
  }

  // False if the request had to be served lane by lane.
  [[gnu::noinline]] static bool relearn(const Op& op, Warp& warp, LaneMask lanes, std::byte* values, bool repeats) {
    SiteCache& site = warp.block.sites[op.site];
    site.batch_serial = site.rut.batch_serial = 0;
    LaneAddresses addresses;
    find_addresses(op, warp, addresses);
    const uint64_t address = addresses[std::countr_zero(lanes)];
    if (!repeats) learn_pattern(site, addresses, lanes, width);
    if (!site.region.holds(address, width)) site.region = region_at(warp, address);
    if (fits(site, address) && (kind == EventKind::load || site.region.space != trace::Space::constant)) return true;
    serve_each_lane(op, warp, lanes, {kind, width, addresses, values},
                    [values](int lane, std::byte* bytes, trace::Space) { move(values + lane * width, bytes); });
    return false;
  }

  [[gnu::noinline]] static void claim(Claimant& claimant, SiteCache& site, uint64_t address) {
    for_each_stretch(site, [&](int64_t offset, uint64_t size_bytes) {
      claimant.claim(site.region, address + offset, size_bytes, kind == EventKind::store);
    });
  }

  static void back_up(Backup::Part& backup, SiteCache& site, uint64_t address) {
    if (backup.has_saved(site.region, address + site.lowest_offset, site.span_bytes)) return;
    for_each_stretch(
        site, [&](int64_t offset, uint64_t size_bytes) { backup.save(site.region, address + offset, size_bytes); });
  }

  static void for_each_stretch(const SiteCache& site, auto visit) {
    const bool by_halves = site.shape != SiteCache::scattered;
    const uint64_t size_bytes = site.shape == SiteCache::contiguous_halves ? half_warp * width : width;
    trace::for_each_lane(by_halves ? lane_bits[0] | lane_bits[half_warp] : site.lanes,
                         [&](int lane) { visit(site.pattern[lane], size_bytes); });
  }

  static void move_local(const SiteCache& site, Warp& warp, uint64_t address, std::byte* values) {
    std::byte* first = lane_bytes(warp, site.region, address, 0);
    const int64_t stride_bytes = warp.local_stride_bytes;
    trace::for_each_lane(
        site.lanes, [&](int lane) { move(values + lane * width, first + (lane * stride_bytes + site.pattern[lane])); });
  }

  static void move_lanes(const SiteCache& site, std::byte* first, std::byte* values) {
    if (site.shape == SiteCache::contiguous_halves) {
      move(values, first, half_warp * width);
      move(values + half_warp * width, first + site.pattern[half_warp], half_warp * width);
    } else if (kind == EventKind::load && site.shape == SiteCache::uniform_halves) {
      using Value = std::conditional_t<width == 4, uint32_t, std::array<std::byte, width>>;
      for (const int start : {0, half_warp}) {
        Value value;
        std::memcpy(&value, first + site.pattern[start], width);
        for (int lane = 0; lane < half_warp; ++lane) std::memcpy(values + (start + lane) * width, &value, width);
      }
    } else {
      // Where lanes store to one address, the lowest wins, as on the hardware.
      for (LaneMask left = site.lanes; left != 0;) {
        const int lane = kind == EventKind::load ? std::countr_zero(left) : std::bit_width(left) - 1;
        move(values + lane * width, first + site.pattern[lane]);
        left = kind == EventKind::load ? left & (left - 1) : left ^ lane_bits[lane];
      }
    }
  }

  static void note_rut(const Op& op, SiteCache& site, uint64_t window_address) {
    const Region& region = site.region;
    if (site.lanes != all_lanes || (op.mode.variant & short_address) || region.space == trace::Space::local ||
        region.owners)
      return;
    site.rut = {site.batch_serial, region.address - site.lowest_offset, region.size_bytes - site.span_bytes + 1,
                window_address};
  }

  static void record(const Op& op, Warp& warp, SiteCache& site, uint64_t address, const std::byte* values) {
    EventWriter& events = warp.block.events;
    events.make_room();
    if (site.batch_serial != events.batch_serial()) {
      site.batch_serial = events.batch_serial();
      site.pattern_index = events.pattern_index(site.pattern);
    }
    trace::Event event = warp.event(kind, op.site, site.lanes);
    event.address = recorded_address(site.region.space, address);
    event.pattern = site.pattern_index;
    event.space = site.region.space;
    event.width_bytes = width;
    if (kind == EventKind::load && site.rut.batch_serial != site.batch_serial)
      note_rut(op, site, address - event.address);
    std::byte* next = events.add(event, width * std::popcount(site.lanes));
    if (next == nullptr) return;
    if (site.lanes == all_lanes) {
      std::memcpy(next, values, width * warp_lanes);
    } else {
      trace::for_each_lane(
          site.lanes, [&](int lane) { std::memcpy(std::exchange(next, next + width), values + lane * width, width); });
    }
  }
};

// Calls visit with a value of the C++ type whose extension to a lane is that of `type`.
template <class Visit>
void with_element_type(ptx::Type type, Visit visit) {
  if (type.size_bytes == 1) return type.is_signed() ? visit(int8_t{}) : visit(uint8_t{});
  if (type.size_bytes == 2) return type.is_signed() ? visit(int16_t{}) : visit(uint16_t{});
  return type.size_bytes == 4 ? visit(uint32_t{}) : visit(uint64_t{});
}

template <size_t width>
struct Load {
  static bool fills_row(const Op& op) {
    return width >= 4 && op.mode.type.size_bytes == width && op.out[0] != op.in[0];
  }

  static void run(const Op& op, Warp& warp, LaneMask lanes) {
    if (fills_row(op)) {
      return Transfer<width, EventKind::load>::run(op, warp, lanes, warp.row<std::byte>(op.out[0]));
    }
    load_elements(op, warp, lanes);
  }

  [[gnu::noinline]] static void load_elements(const Op& op, Warp& warp, LaneMask lanes) {
    alignas(64) std::byte values[width * warp_lanes]{};
    Transfer<width, EventKind::load>::run(op, warp, lanes, values);
    with_element_type(op.mode.type, [&]<class T>(T) {
      for (size_t element = 0; element < std::min(width / sizeof(T), op.out.size()); ++element) {
        write_row<Lane<T>>(warp, op.out[element], lanes, [&](int lane) {
          T value;
          std::memcpy(&value, values + lane * width + element * sizeof(T), sizeof(T));
          return to_lane(value);
        });
      }
    });
  }
};

// Most of a run's time goes into loads that are just like the one before, so they have short handlers of their own.
template <size_t width>
struct UsualLoad {
  static void run(const Op& op, Warp& warp, LaneMask lanes) {
    SiteCache& site = warp.block.sites[op.site];
    if (!may_be_in_rut(op, warp, site, lanes)) return any_load(op, warp, lanes);
    const auto* row = warp.row<uint64_t>(op.in[0]);
    const uint64_t address = row[0] + op.immediate;
    if (!is_in_rut(site, address) || !follows_pattern(row, site.pattern, all_lanes)) return any_load(op, warp, lanes);
    load(op, warp, site, address);
  }

  static bool may_be_in_rut(const Op& op, const Warp& warp, const SiteCache& site, LaneMask lanes) {
    const EventWriter& events = warp.block.events;
    return lanes == all_lanes && site.rut.batch_serial == events.batch_serial() && !events.is_full() &&
           Load<width>::fills_row(op);
  }

  static bool is_in_rut(const SiteCache& site, uint64_t address) {
    return address - site.rut.first_address < site.rut.address_count && address % width == 0;
  }

  static void load(const Op& op, Warp& warp, SiteCache& site, uint64_t address) {
    auto* values = warp.row<std::byte>(op.out[0]);
    Transfer<width, EventKind::load>::move_lanes(site, site.region.bytes + (address - site.region.address), values);
    site.latest_address = address;
    trace::Event event = warp.event(EventKind::load, op.site, all_lanes);
    event.address = address - site.rut.window_address;
    event.pattern = site.pattern_index;
    event.space = site.region.space;
    event.width_bytes = width;
    if (std::byte* kept = warp.block.events.add(event, width * warp_lanes))
      std::memcpy(kept, values, width * warp_lanes);
  }

  [[gnu::noinline]] static void any_load(const Op& op, Warp& warp, LaneMask lanes) {
    Vectorized<Load<width>>::handler()(op, warp, lanes);
  }
};

// It compares the indices with the pattern, and works out the 32 addresses only if they differ.
template <size_t width>
struct IndexedLoad {
  using Usual = UsualLoad<width>;
  // Up to here no lane's index can wrap round, whether or not it has a sign.
  static constexpr uint32_t max_plain_index = 1 << 30;

  static void run(const Op& op, Warp& warp, LaneMask lanes) {
    SiteCache& site = warp.block.sites[op.site];
    const int shift = op.mode.variant >> 1;
    const uint64_t base = warp.row<uint64_t>(op.in[1])[0];
    const auto* indices = warp.row<uint32_t>(op.in[2]);
    if (Usual::may_be_in_rut(op, warp, site, lanes)) {
      const uint32_t first = indices[0];
      const uint64_t address = base + (uint64_t{first} << shift) + op.immediate;
      const bool is_plain =
          first < max_plain_index && first + (site.lowest_offset >> shift) >= 0 && site.span_bytes < max_plain_index;
      uint32_t deviations = 0;
      for (int lane = 0; lane < warp_lanes; ++lane)
        deviations |= indices[lane] - first - (static_cast<int32_t>(site.short_pattern[lane]) >> shift);
      if (is_plain && deviations == 0 && Usual::is_in_rut(site, address)) return Usual::load(op, warp, site, address);
    }
    const uint64_t kept_bits = op.is_signed ? UINT64_MAX : UINT32_MAX;
    write_row<uint64_t>(warp, op.in[0], all_lanes, [&](int lane) {
      return base + ((static_cast<uint64_t>(static_cast<int32_t>(indices[lane])) & kept_bits) << shift);
    });
    Usual::any_load(op, warp, lanes);
  }
};

template <size_t width>
struct Store {
  static void run(const Op& op, Warp& warp, LaneMask lanes) {
    if (width >= 4 && op.mode.type.size_bytes == width)
      return Transfer<width, EventKind::store>::run(op, warp, lanes, warp.row<std::byte>(op.in[1]));
    store_elements(op, warp, lanes);
  }

  [[gnu::noinline]] static void store_elements(const Op& op, Warp& warp, LaneMask lanes) {
    alignas(64) std::byte values[width * warp_lanes]{};
    with_element_type(op.mode.type, [&]<class T>(T) {
      for (size_t element = 0; element < std::min(width / sizeof(T), op.out.size()); ++element) {
        const auto* row = warp.row<Lane<T>>(op.in[element + 1]);
        for (int lane = 0; lane < warp_lanes; ++lane) {
          const T value = from_lane<T>(row[lane]);
          std::memcpy(values + lane * width + element * sizeof(T), &value, sizeof(T));
        }
      }
    });
    Transfer<width, EventKind::store>::run(op, warp, lanes, values);
  }
};

template <template <size_t> class Body>
Handler handler_for(size_t width_bytes) {
  switch (width_bytes) {
    case 1:
      return Body<1>::run;
    case 2:
      return Body<2>::run;
    case 4:
      return Vectorized<Body<4>>::handler();
    case 8:
      return Vectorized<Body<8>>::handler();
    case 16:
      return Body<16>::run;
    default:
      return nullptr;
  }
}

}  // namespace

Handler load_handler(size_t width_bytes) {
  if (width_bytes == 4) return Vectorized<UsualLoad<4>>::handler();
  return width_bytes == 8 ? Vectorized<UsualLoad<8>>::handler() : handler_for<Load>(width_bytes);
}

Handler indexed_load_handler(size_t width_bytes) {
  return width_bytes == 4 ? Vectorized<IndexedLoad<4>>::handler() : Vectorized<IndexedLoad<8>>::handler();
}

Handler store_handler(size_t width_bytes) { return handler_for<Store>(width_bytes); }

}  // namespace stridelab::cpu
