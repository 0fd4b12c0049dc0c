#include "viewer/panels/threads_panel.hpp"

#include <fmt/format.h>

#include "base/rounding.hpp"
#include "viewer/picture/marks.hpp"
#include "viewer/widgets/landmarks.hpp"
#include "wording/describe.hpp"

namespace stridelab::viewer {
namespace {

using trace::Dim3;

constexpr uint64_t max_drawn_blocks = 64;
constexpr float layer_gap_cells = 0.4F;

float label_height() { return em(1.15F); }
float block_gap() { return em(0.4F); }
float heading_height() { return em(4.3F); }
float largest_thread() { return em(2.3F); }

// A 1D block has a row for each warp, and a 3D block a layer for each z.
uint32_t threads_per_row(const Dim3& block) {
  return block.y * block.z == 1 ? std::min<uint32_t>(block.x, trace::warp_lanes) : block.x;
}

ImVec2 thread_corner(const Dim3& block, uint32_t thread) {
  const uint32_t row = thread / threads_per_row(block);
  return {static_cast<float>(thread % threads_per_row(block)),
          static_cast<float>(row) + layer_gap_cells * static_cast<float>(block.coordinates(thread).z)};
}

ImVec2 block_cells(const Dim3& block) {
  return {static_cast<float>(threads_per_row(block)), thread_corner(block, block.count() - 1).y + 1};
}

std::string block_name(const Dim3& grid, uint32_t block, float room) {
  const std::string index = wording::describe_index(grid, block);
  return text_width("block " + index, tiny_font) <= room ? "block " + index : index;
}

struct Arrangement {
  uint32_t blocks_per_row = 1;
  float thread_size = 0;
  float block_width = 0;
  bool names_beside = false;
};

// With every block drawn. A 2D or 3D grid keeps its own rows.
Arrangement arrange(const trace::Launch& launch, ImVec2 room) {
  Arrangement best;
  const auto blocks = static_cast<uint32_t>(launch.grid.count());
  if (launch.grid.count() > max_drawn_blocks) return best;
  const ImVec2 cells = block_cells(launch.block);
  const float name_width = text_width(wording::describe_index(launch.grid, blocks - 1), tiny_font);
  for (uint32_t per_row = blocks == launch.grid.x ? 1 : launch.grid.x; per_row <= launch.grid.x; ++per_row) {
    const uint32_t rows = base::divide_up(blocks, per_row);
    const float width = (room.x + block_gap()) / static_cast<float>(per_row) - block_gap();
    const float height = (room.y + block_gap()) / static_cast<float>(rows) - block_gap() - label_height();
    const float size = std::floor(std::min({width / cells.x, height / cells.y, largest_thread()}));
    if (width >= name_width && size > best.thread_size) best = {per_row, size, std::max(size * cells.x, name_width)};
  }
  if (cells.y == 1 && blocks == launch.grid.x) {
    const float name_room = text_width("block ", tiny_font) + name_width + em(0.3F);
    const float height = (room.y + block_gap()) / static_cast<float>(blocks) - block_gap();
    const float size = std::floor(std::min({(room.x - name_room) / cells.x, height, largest_thread()}));
    if (size > best.thread_size && height >= em(0.6F)) best = {1, size, name_room + size * cells.x, true};
  }
  return best.thread_size >= em(0.42F) ? best : Arrangement{};
}

// A 2D or 3D grid keeps its own rows. A 1D grid wraps at a power of two that gives it about the shape of the map.
uint64_t blocks_per_map_row(const Dim3& grid, const Rect& map) {
  if (grid.count() != grid.x) return grid.x;
  const auto filling = static_cast<uint64_t>(std::sqrt(grid.x * map.width() / map.height()));
  return std::min<uint64_t>(grid.x, std::bit_ceil(filling + 1));
}

bool has_started(const replay::Cursor& cursor, const replay::BlockUse* block) {
  return block != nullptr && block->begin < cursor.events_done();
}

Color idle_or(bool started, Color color) { return started ? color : mix(color, palette().untouched, 0.75F); }

Color plain_thread_color(uint32_t thread) {
  return mix(palette().untouched, palette().muted, thread / trace::warp_lanes % 2 == 0 ? 0.2F : 0.42F);
}

}  // namespace

float ThreadsPanel::preferred_width(const trace::Launch& launch, float height, float most) {
  const Arrangement whole = arrange(launch, {most, height - heading_height()});
  const float wanted = whole.thread_size > 0
                           ? (whole.block_width + block_gap()) * static_cast<float>(whole.blocks_per_row)
                           : block_cells(launch.block).x * em(0.8F);
  return std::min(std::max(wanted, em(11.5F)), most);
}

void ThreadsPanel::draw(Rect area, Stage& stage) {
  const trace::Launch& launch = stage.cursor().launch()->launch();
  corners_.clear();
  shows_idle_threads_ = false;
  block_extent_ = launch.block;

  Rect heading = area.cut_top(heading_height());
  label(heading.cut_top(em(1.4F)), stage.cursor().launch()->kernel().name, palette().ink, {Face::code_bold, 1.05F});
  const auto amount = [](const Dim3& extent, std::string_view noun) {
    return fmt::format("{} {}{}", wording::describe_extent(extent), noun, extent.count() == 1 ? "" : "s");
  };
  label(heading.cut_top(em(1.1F), em(0.2F)), amount(launch.grid, "block") + " of " + amount(launch.block, "thread"),
        palette().muted, small_font);
  Rect picker = heading.cut_top(em(1.3F));
  const Choices units{"thread", "warp", "block"};
  if (picker.width() > segments_width(units, tiny_font) + em(2.2F))
    add_label(picker, "Pick a", palette().muted, tiny_font, em(0.3F));
  if (const auto unit =
          segments(picker.cut_left(segments_width(units, tiny_font)), units, static_cast<size_t>(unit_), tiny_font)) {
    unit_ = static_cast<Unit>(*unit);
  }

  const Arrangement whole = arrange(launch, area.size());
  const ImVec2 cells = block_cells(launch.block);
  if (whole.thread_size > 0) {
    const ImVec2 size{whole.block_width,
                      (whole.names_beside ? 0 : label_height()) + std::ceil(cells.y * whole.thread_size)};
    for (uint32_t block = 0; block < launch.grid.count(); ++block) {
      const uint32_t column = block % whole.blocks_per_row, row = block / whole.blocks_per_row;
      const ImVec2 corner{area.left + (size.x + block_gap()) * static_cast<float>(column),
                          area.top + (size.y + block_gap()) * static_cast<float>(row)};
      draw_block(Rect::at(corner, size), block, whole.thread_size, stage);
    }
    return;
  }
  const float share = launch.grid.count() > 1 ? 0.55F : 1;
  const float fitting =
      std::min({area.width() / cells.x, (area.height() * share - label_height()) / cells.y, largest_thread()});
  const float size = fitting >= 2 ? std::floor(fitting) : std::max(fitting, 0.1F);
  const Rect detail = area.cut_top(label_height() + std::ceil(cells.y * size), em(0.4F));
  if (stage.cursor().block() < launch.grid.count()) draw_block(detail, stage.cursor().block(), size, stage);
  if (launch.grid.count() > 1) draw_map(area, stage);
}

void ThreadsPanel::draw_block(const Rect& area, uint32_t block, float thread_size, Stage& stage) {
  const trace::Launch& launch = stage.cursor().launch()->launch();
  Rect face = area;
  const bool name_above = area.height() > thread_size + label_height() / 2;
  const Rect name = name_above ? face.cut_top(label_height())
                               : face.cut_left(area.width() - thread_size * block_cells(launch.block).x);
  ImGui::PushID(static_cast<int>(block));
  const Pointer on_name = pointer_in(name, fmt::format("block {}", block));
  const Pointer on_face = pointer_in(face, "threads");
  ImGui::PopID();
  const bool chosen = stage.cursor().selection().is_threads() && stage.cursor().selection().block == block;
  label(name, block_name(launch.grid, block, name.width()),
        chosen || on_name.hovered ? palette().accent : palette().muted, tiny_font);

  corners_[block] = face.min();
  thread_size_ = thread_size;
  std::optional<uint32_t> pointed;
  for (uint32_t thread = 0; thread < launch.block.count(); ++thread) {
    const Rect cell = *rect_of({block, thread});
    draw_thread(cell, {block, thread}, stage);
    if (on_face.hovered && Rect::at(cell.min(), {thread_size, thread_size}).contains(ImGui::GetIO().MousePos))
      pointed = thread;
    if (collecting_landmarks()) landmark(fmt::format("thread {}:{}", block, thread), cell);
  }
  if (on_name.clicked) stage.pick(stage.lead(), Selection::of_block(block));
  if (!pointed) return;
  outline(*rect_of({block, *pointed}), palette().accent, 2 * hairline());
  const uint32_t warp = *pointed / trace::warp_lanes;
  tooltip(fmt::format("{}\nlane {} of warp {}", wording::describe_thread(launch, {block, *pointed}),
                      *pointed % trace::warp_lanes, warp));
  if (!on_face.clicked) return;
  stage.pick(stage.lead(), unit_ == Unit::block                             ? Selection::of_block(block)
                           : unit_ == Unit::warp || ImGui::GetIO().KeyShift ? Selection::of_warp(block, warp)
                                                                            : Selection::of_thread({block, *pointed}));
}

void ThreadsPanel::draw_thread(const Rect& cell, model::ThreadRef thread, const Stage& stage) {
  const Palette& colors = palette();
  const replay::Cursor& cursor = stage.cursor();
  const replay::LaunchIndex& launch = *cursor.launch();
  const replay::BlockUse* block = launch.block(thread.block);
  const uint32_t warp = thread.thread / trace::warp_lanes;
  const trace::LaneMask lane = trace::LaneMask{1} << thread.thread % trace::warp_lanes;
  const replay::WarpUse use = block != nullptr ? launch.warps()[block->first_warp + warp] : replay::WarpUse{};
  const bool lit =
      cursor.selection().includes(thread) || (block != nullptr && (cursor.highlight().lanes(*block, warp) & lane) != 0);
  const trace::Event* now = cursor.event() ? &launch.event(*cursor.event()) : nullptr;
  const bool acting = now != nullptr && now->block == thread.block && now->warp == warp && (now->lanes & lane) != 0;

  const bool identified = stage.color_by >= ColorBy::thread && stage.color_by <= ColorBy::block;
  Color color = identified ? thread_color(stage.color_by, launch, thread) : plain_thread_color(thread.thread);
  if (identified && cursor.selection() && !lit) color = mix(color, colors.untouched, 0.6F);
  color = idle_or(use.first_event < cursor.events_done(), color);
  if (acting && !identified && now->is_access()) color = now->writes() ? colors.written : colors.read;
  if (lit && !identified) color = colors.accent;

  if ((use.lanes & lane) == 0 && !stage.hides_answer()) {
    const Color ink = lit ? colors.accent : faded(colors.muted, 0.6F);
    if (cell.width() >= em(0.6F) || lit || !launch.saw_every_thread()) outline(cell, lit ? ink : colors.border);
    if (!launch.saw_every_thread()) return;
    if (cell.width() >= 4) cross(cell.inset(cell.width() * 0.25F), ink);
    shows_idle_threads_ = true;
    return;
  }
  fill(cell, color);
  if (lit && identified) outline(cell, colors.ink);
  if (cell.width() < em(0.85F)) return;
  const Dim3 at = block_extent_.coordinates(thread.thread);
  const Color ink = faded(ink_on(color), lit ? 1 : 0.8F);
  if (block_extent_.y * block_extent_.z == 1) {
    const bool roomy = cell.width() > text_width(fmt::format("x={}", block_extent_.x - 1), tiny_font) + 2;
    fitted_label(cell, fmt::format("{}{}", roomy ? "x=" : "", at.x), ink, tiny_font);
  } else if (cell.width() >= em(1.5F)) {
    Rect lower = cell.inset(0, std::max((cell.height() - em(1.6F)) / 2, 0.0F));
    fitted_label(lower.cut_top(lower.height() / 2), fmt::format("x={}", at.x), ink, tiny_font);
    fitted_label(lower, fmt::format("y={}", at.y), ink, tiny_font);
  }
}

void ThreadsPanel::draw_map(const Rect& area, Stage& stage) const {
  const replay::Cursor& cursor = stage.cursor();
  const replay::LaunchIndex& launch = *cursor.launch();
  const Dim3& grid = launch.launch().grid;
  Rect map = area;
  label(map.cut_top(label_height()), "all blocks", palette().muted, tiny_font);
  if (map.empty()) return;
  const uint64_t across = blocks_per_map_row(grid, map);
  const uint64_t down = base::divide_up(grid.count(), across);
  // One square stands for several blocks when there are more blocks than pixels.
  const float size =
      std::min({map.width() / static_cast<float>(across), map.height() / static_cast<float>(down), em(1.6F)});
  const auto step = static_cast<uint64_t>(std::ceil(em(0.2F) / size));
  const auto square = [&](uint64_t x, uint64_t y) {
    const Rect place = Rect::at({map.left + size * static_cast<float>(x), map.top + size * static_cast<float>(y)},
                                {size * static_cast<float>(step), size * static_cast<float>(step)})
                           .rounded();
    return size >= 5 ? Rect{place.left, place.top, place.right - 1, place.bottom - 1} : place;
  };
  for (uint64_t y = 0; y < down; y += step) {
    for (uint64_t x = 0; x < across && y * across + x < grid.count(); x += step) {
      const auto block = static_cast<uint32_t>(y * across + x);
      const replay::BlockUse* use = launch.block(block);
      bool lit = false;
      for (uint32_t warp = 0; use != nullptr && !lit && warp < launch.warps_per_block(); ++warp)
        lit = cursor.highlight().lanes(*use, warp) != 0;
      const Color color = stage.color_by == ColorBy::block ? thread_color(ColorBy::block, launch, {block, 0})
                                                           : plain_thread_color(trace::warp_lanes);
      fill(square(x, y), lit ? palette().accent : idle_or(has_started(cursor, use), color));
    }
  }
  outline(square(cursor.block() % across, cursor.block() / across).inset(-2 * hairline()), palette().ink,
          2 * hairline());

  const Pointer pointer = pointer_in(map, "all blocks");
  if (!pointer.hovered) return;
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const auto x = static_cast<uint64_t>((mouse.x - map.left) / size),
             y = static_cast<uint64_t>((mouse.y - map.top) / size);
  if (x >= across || y * across + x >= grid.count()) return;
  tooltip("block " + wording::describe_index(grid, y * across + x));
  if (pointer.clicked) stage.pick(stage.lead(), Selection::of_block(static_cast<uint32_t>(y * across + x)));
}

std::optional<Rect> ThreadsPanel::rect_of(model::ThreadRef thread) const {
  const auto corner = corners_.find(thread.block);
  if (corner == corners_.end() || thread.thread >= block_extent_.count()) return std::nullopt;
  const ImVec2 at = thread_corner(block_extent_, thread.thread);
  const float size = thread_size_ - (thread_size_ >= 4 ? hairline() : 0);
  return Rect::at({corner->second.x + at.x * thread_size_, std::round(corner->second.y + at.y * thread_size_)},
                  {size, size});
}

}  // namespace stridelab::viewer
