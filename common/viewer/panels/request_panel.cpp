// One request of a warp, as 32-byte sectors or over the 32 banks of shared memory.
#include <fmt/format.h>

#include "base/quantities.hpp"
#include "base/rounding.hpp"
#include "model/request_cost.hpp"
#include "viewer/panels/details_panel.hpp"
#include "viewer/widgets/landmarks.hpp"
#include "wording/describe.hpp"

namespace stridelab::viewer {
namespace {

using base::counted;
using model::sector_bytes;

constexpr size_t max_offered_requests = 12;

uint64_t excess_of(const model::Counters& counters) {
  const uint64_t moved_bytes = (counters.load_sectors + counters.store_sectors) * sector_bytes;
  return (counters.load_bank_conflicts + counters.store_bank_conflicts) * sector_bytes * 32 + moved_bytes -
         std::min(moved_bytes, counters.load_bytes + counters.store_bytes);
}

// With nothing in focus, the first request of the instruction that wastes most.
std::optional<replay::Access> request_to_show(const replay::Cursor& cursor) {
  const replay::LaunchIndex* launch = cursor.launch();
  if (cursor.focus() || launch == nullptr) return cursor.focus();
  const std::vector<model::LaunchSummary>& summaries = cursor.recording().run().results.launches;
  const auto excess = [&](uint32_t site) {
    const bool known = launch->ordinal() < summaries.size() && site < summaries[launch->ordinal()].by_site.size();
    return known ? excess_of(summaries[launch->ordinal()].by_site[site]) : 0;
  };
  const replay::BlockUse* block = launch->block(cursor.block());
  std::optional<replay::EventId> worst;
  for (replay::EventId id = block != nullptr ? block->begin : 0; block != nullptr && id < block->end; ++id) {
    const trace::Event& event = launch->event(id);
    if (event.is_access() && event.lanes != 0 && (!worst || excess(event.site) > excess(launch->event(*worst).site)))
      worst = id;
  }
  return worst ? std::optional(launch->access(*worst, std::countr_zero(launch->event(*worst).lanes))) : std::nullopt;
}

std::string request_name(const replay::Recording& recording, const replay::LaunchIndex& launch, replay::EventId id) {
  const trace::Event& event = launch.event(id);
  const ArrayId array = launch.access(id, std::countr_zero(event.lanes)).array;
  const std::string_view verb = event.kind == trace::EventKind::atomic ? "atomic" : event.writes() ? "store" : "load";
  return fmt::format("{} {}, line {}", verb, array != none ? recording.shape(array).name : "?",
                     launch.site(id).location.line);
}

// The same warp's first request at each other instruction.
void draw_request_chooser(const Rect& place, replay::Cursor& cursor, replay::EventId shown) {
  const replay::LaunchIndex& launch = *cursor.launch();
  const trace::Event& event = launch.event(shown);
  const replay::BlockUse* block = launch.block(event.block);
  if (block == nullptr) return;
  std::vector<replay::EventId> requests{shown};
  std::set<uint32_t> sites{event.site};
  for (replay::EventId id = block->begin; id < block->end && requests.size() < max_offered_requests; ++id) {
    const trace::Event& other = launch.event(id);
    if (other.is_access() && other.lanes != 0 && other.warp == event.warp && sites.insert(other.site).second)
      requests.push_back(id);
  }
  std::ranges::sort(requests);
  Choices names;
  for (const replay::EventId id : requests) names.push_back(request_name(cursor.recording(), launch, id));
  const auto chosen = dropdown(place, "Request", names, std::ranges::find(requests, shown) - requests.begin());
  if (!chosen) return;
  cursor.select(Selection::of_warp(event.block, event.warp));
  cursor.set_focus(launch.access(requests[*chosen], std::countr_zero(launch.event(requests[*chosen]).lanes)));
}

void draw_sector(Rect row, const model::Sector& sector, Color used, bool focused) {
  for (uint32_t byte = 0; byte < sector_bytes;) {
    const bool is_used = (sector.used_bytes >> byte & 1) != 0;
    uint32_t end = byte + 1;
    while (end % 4 != 0 && ((sector.used_bytes >> end & 1) != 0) == is_used) ++end;
    Rect piece = row.part(static_cast<float>(byte) / sector_bytes, static_cast<float>(end) / sector_bytes).rounded();
    if (end % 4 == 0) piece.right -= 1;
    fill(piece, is_used ? used : palette().untouched);
    byte = end;
  }
  if (focused) outline(row.inset(-1), palette().ink);
}

// Too narrow for a title and its notes in one row.
bool is_narrow(const Rect& area) { return area.width() < em(32); }

void draw_sectors(Rect area, const replay::Cursor& cursor, const replay::Access& access) {
  const replay::LaunchIndex& launch = *cursor.launch();
  const trace::Event& event = launch.event(access.event);
  const std::vector<model::Sector> sectors = model::sectors_of(launch.batch(access.event), event);
  uint64_t used = 0;
  for (const model::Sector& sector : sectors) used += std::popcount(sector.used_bytes);
  const uint64_t moved = std::max<uint64_t>(sectors.size() * sector_bytes, 1);

  Rect summary = area.cut_top(em(1.35F), em(0.3F));
  add_label(summary, counted(sectors.size(), "sector") + " for this request", palette().ink, bold_font, em(1));
  if (is_narrow(area)) summary = area.cut_top(em(1.35F), em(0.3F));
  const auto add_key = [&](Color color, const std::string& text) {
    fill(summary.cut_left(em(0.8F), em(0.3F)).inset(0, em(0.28F)), color);
    add_label(summary, text, palette().muted, small_font, em(0.9F));
  };
  add_key(palette().accent, fmt::format("{} B used ({}%)", grouped(used), used * 100 / moved));
  add_key(palette().untouched, fmt::format("{} B wasted", grouped(moved - used)));
  if (is_narrow(area)) summary = area.cut_top(em(1.1F), em(0.3F));
  add_label(summary, fmt::format("ideal: {}", counted(base::divide_up(used, sector_bytes), "sector")), palette().muted,
            small_font);

  const auto most_rows = static_cast<size_t>(std::max(area.height() / em(0.85F), 1.0F));
  const size_t columns = std::max<size_t>(base::divide_up(sectors.size(), most_rows), 1),
               rows = base::divide_up(sectors.size(), columns);
  const float height = std::floor(std::min(area.height() / static_cast<float>(std::max<size_t>(rows, 1)), em(1.6F)));
  const float width = std::floor(std::min(area.width() / static_cast<float>(columns), em(26)));
  const uint64_t start = access.array != none ? cursor.recording().shape(access.array).address : 0;
  for (size_t index = 0; index < sectors.size(); ++index) {
    const size_t column = index / rows, line = index % rows;
    Rect row = Rect::at({area.left + width * static_cast<float>(column), area.top + height * static_cast<float>(line)},
                        {width - em(0.6F), height - 2 * hairline()});
    const auto offset = static_cast<int64_t>(sectors[index].address - start);
    if (width > em(9))
      label(row.cut_left(em(4.4F), em(0.35F)), fmt::format("byte {}", offset), palette().muted, tiny_font,
            Align::right);
    draw_sector(row, sectors[index], palette().accent,
                cursor.selection().kind == Selection::Kind::thread && (sectors[index].lanes >> access.lane & 1) != 0);
    if (collecting_landmarks()) landmark(fmt::format("sector {}", index), row);
  }
}

void draw_banks(Rect area, const replay::Cursor& cursor, const replay::Access& access) {
  const Palette& colors = palette();
  const model::BankUse use =
      model::banks_of(cursor.launch()->batch(access.event), cursor.launch()->event(access.event));
  Rect summary = area.cut_top(em(1.35F), em(0.2F));
  add_label(summary,
            fmt::format("{}, {}", counted(use.wavefronts, "wavefront"), counted(use.conflicts, "bank conflict")),
            use.conflicts > 0 ? colors.error : colors.ink, bold_font, em(1));
  const std::string_view note = "A bank serves one word in each wavefront. This is a model.";
  if (is_narrow(area)) {
    area.cut_top(paragraph(area, note, colors.muted, small_font), em(0.2F));
  } else {
    add_label(summary, note, colors.muted, small_font);
  }

  Rect gutter = area.cut_left(em(5), em(0.3F));
  const Rect header = area.cut_top(em(1));
  label(gutter.cut_top(em(1)), "bank", colors.muted, tiny_font, Align::right);
  const float width = std::floor(area.width() / model::bank_count);
  const float height = std::min(area.height() / static_cast<float>(std::max(use.wavefronts, 1U)), em(1.7F));
  const auto box = [&](uint32_t bank, uint32_t wavefront) {
    return Rect::at({area.left + width * static_cast<float>(bank), area.top + height * static_cast<float>(wavefront)},
                    {width - 1, height - (height > 3 ? 1 : 0)})
        .rounded();
  };
  for (uint32_t bank = 0; bank < model::bank_count; ++bank) {
    if (width >= em(1) || bank % 4 == 0)
      label({box(bank, 0).left - em(1), header.top, box(bank, 0).right + em(1), header.bottom}, std::to_string(bank),
            colors.muted, tiny_font, Align::centre);
    for (uint32_t wavefront = 0; wavefront < use.wavefronts; ++wavefront) fill(box(bank, wavefront), colors.untouched);
  }
  const auto label_step = static_cast<uint32_t>(std::ceil(em(0.9F) / std::max(height, 1.0F)));
  for (uint32_t wavefront = 0; wavefront < use.wavefronts; wavefront += label_step) {
    const bool is_last_label = wavefront + label_step >= use.wavefronts;
    const uint32_t labelled = is_last_label ? use.wavefronts - 1 : wavefront;
    label({gutter.left, box(0, labelled).top, gutter.right, box(0, labelled).bottom},
          fmt::format("wavefront {}", labelled + 1), colors.muted, tiny_font, Align::right);
  }
  for (const model::BankWord& word : use.words) {
    const Rect place = box(word.bank, word.wavefront);
    const Color color = word.wavefront >= use.wavefronts - use.conflicts ? colors.fault : colors.accent;
    fill(place, color);
    const int sharers = std::popcount(word.lanes);
    fitted_label(place, sharers == 1 ? std::to_string(std::countr_zero(word.lanes)) : fmt::format("×{}", sharers),
                 ink_on(color), tiny_font);
    if (collecting_landmarks()) landmark(fmt::format("bank {} wavefront {}", word.bank, word.wavefront), place);
  }
  Rect below{area.left, box(0, use.wavefronts).top + em(0.2F), area.right, area.bottom};
  if (below.height() >= em(is_narrow(below) ? 2 : 1))
    paragraph(below, "Numbers are lanes; ×n is one word broadcast to n lanes.", colors.muted, tiny_font);
}

}  // namespace

void draw_request(Rect area, Stage& stage) {
  replay::Cursor& cursor = stage.cursor();
  if (stage.hides_answer()) return placeholder(area, "The request comes after the reveal.");
  const std::optional<replay::Access> access = request_to_show(cursor);
  if (!access) return placeholder(area, "Sectors and banks belong to a kernel's requests, and there is none here.");
  const replay::LaunchIndex& launch = *cursor.launch();
  const trace::Event& event = launch.event(access->event);

  Rect heading = area.cut_top(em(1.55F), em(0.2F));
  const Rect menu =
      heading.cut_left(dropdown_width({request_name(cursor.recording(), launch, access->event)}, "Request"), em(0.6F));
  if (is_narrow(area)) heading = area.cut_top(em(1.3F), em(0.2F));
  label(heading,
        fmt::format("by warp {} of block {}: {} × {}", event.warp,
                    wording::describe_index(launch.launch().grid, event.block),
                    counted(std::popcount(event.lanes), "thread"), base::format_bytes(event.width_bytes)),
        palette().muted);
  if (event.space == trace::Space::shared) {
    draw_banks(area, cursor, *access);
  } else if (event.space == trace::Space::global) {
    draw_sectors(area, cursor, *access);
  } else {
    placeholder(area, "Sectors are counted for global memory only.");
  }
  draw_request_chooser(menu, cursor, access->event);
}

}  // namespace stridelab::viewer
