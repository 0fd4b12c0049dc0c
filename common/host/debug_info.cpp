#include "host/debug_info.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <map>

#include "base/lookup.hpp"
#include "host/address_space.hpp"
#include "host/type_table.hpp"

namespace stridelab::host {
namespace {

bool is_scope(int tag) { return tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine; }

bool is_record(int tag) { return tag == DW_TAG_structure_type || tag == DW_TAG_class_type; }

// The function, then the blocks and inlined calls around `address`, outermost first.
std::vector<Dwarf_Die> scopes_around(Dwarf_Die function, uint64_t address) {
  std::vector<Dwarf_Die> scopes{function};
  for (size_t i = 0; i < scopes.size(); ++i) {
    Dwarf_Die scope = scopes[i];
    for_each_child(scope, [&](Dwarf_Die& child) {
      if (is_scope(dwarf_tag(&child)) && dwarf_haspc(&child, address) == 1) scopes.push_back(child);
    });
  }
  return scopes;
}

std::vector<trace::SourceLocation> user_lines_at(std::vector<Dwarf_Die>& scopes, uint64_t address) {
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  Dwarf_Line* line = dwarf_getsrc_die(dwarf_diecu(scopes.data(), &unit, nullptr, nullptr), address);
  int number = 0;
  if (dwarf_lineno(line, &number) != 0 || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};

  std::vector lines{source_location(unit, dwarf_linesrc(line, nullptr, nullptr), number)};
  for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
    if (const auto file = number_of(*scope, DW_AT_call_file)) {
      lines.push_back(source_location(unit, dwarf_filesrc(files, *file, nullptr, nullptr),
                                      number_of(*scope, DW_AT_call_line).value_or(0)));
    }
  }
  std::erase_if(lines, [](const auto& location) { return !trace::is_user_file(location.file); });
  return lines;
}

bool is_lifted_loop(Dwarf_Die& function) {
  bool has_mark = false;
  for_each_child(function, [&](Dwarf_Die& child) { has_mark = has_mark || name_of(child) == trace::lifted_loop_mark; });
  return has_mark;
}

// What DW_OP_fbreg counts from: the CFA with GCC, a register with Clang.
Storage::Base frame_base(Dwarf_Die& function) {
  Dwarf_Attribute found;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&function, DW_AT_frame_base, &found), &steps, &count) == 0 && count == 1) {
    if (steps->atom == DW_OP_reg0 + frame_pointer_register) return Storage::Base::frame_pointer;
    if (steps->atom == DW_OP_reg0 + stack_pointer_register) return Storage::Base::stack_pointer;
  }
  return Storage::Base::canonical_address;
}

}  // namespace

class DebugInfo::Reader {
 public:
  Reader() : file_(open("/proc/self/exe", O_RDONLY | O_CLOEXEC)), dwarf_(dwarf_begin(file_, DWARF_C_READ)) {
    Dwarf_CU* unit = nullptr;
    Dwarf_Die root;
    while (dwarf_ != nullptr && dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
      index(root, false);
    }
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() {
    dwarf_end(dwarf_);
    close(file_);
  }

  const CodePlace& place(uint64_t instruction) {
    const auto [entry, added] = places_.try_emplace(instruction);
    if (added) entry->second = read_place(instruction - executable().load_bias);
    return entry->second;
  }

  [[nodiscard]] const std::vector<Variable>& statics() const { return statics_; }

 private:
  // Finds functions with code and variables with fixed addresses. The standard library's declarations are most of
  // the entries, and hold neither.
  void index(Dwarf_Die& parent, bool in_function) {
    for_each_child(parent, [&](Dwarf_Die& child) {
      const int tag = dwarf_tag(&child);
      if (tag == DW_TAG_variable) {
        add_static(child);
      } else if (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_declaration) == 0) {
        Dwarf_Addr base = 0, low = 0, high = 0;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(&child, next, &base, &low, &high)) > 0;) {
          if (low != 0) functions_.emplace(low, child);
        }
        index(child, true);
      } else if (is_scope(tag) || (in_function && is_record(tag)) ||
                 (tag == DW_TAG_namespace && name_of(child) != "std")) {
        index(child, in_function);
      }
    });
  }

  void add_static(Dwarf_Die& entry) {
    const auto storage = storage_of(entry, DW_AT_location);
    if (!storage || storage->base != Storage::Base::absolute) return;
    if (auto variable = read_variable(entry, *storage)) statics_.push_back(std::move(*variable));
  }

  std::optional<Variable> read_variable(Dwarf_Die& entry, const Storage& storage) {
    Variable variable{.name = name_of(entry), .storage = storage};
    if (variable.name.empty() || variable.name.starts_with("__")) return std::nullopt;  // the compilers' own
    variable.declaration = declaration_of(entry);
    if (variable.name != "this" && !trace::is_user_file(variable.declaration.file)) return std::nullopt;
    variable.type = &types_.type_of(entry);
    return variable;
  }

  CodePlace read_place(uint64_t address) {
    Dwarf_Die* function = base::starting_before(functions_, address);
    if (function == nullptr || dwarf_haspc(function, address) != 1) return {};
    std::vector<Dwarf_Die> scopes = scopes_around(*function, address);
    CodePlace result{.user_lines = user_lines_at(scopes, address)};
    if (result.user_lines.empty()) return result;
    if (is_lifted_loop(*function)) return {.user_lines = {result.user_lines.front()}, .is_lifted_loop = true};

    const Storage::Base base = frame_base(*function);
    for (Dwarf_Die& scope : scopes) {
      for_each_child(scope, [&](Dwarf_Die& child) {
        auto storage = storage_of(child, DW_AT_location);
        if (!storage || storage->base == Storage::Base::absolute) return;
        if (storage->base == Storage::Base::canonical_address) storage->base = base;
        if (auto variable = read_variable(child, *storage)) result.locals.push_back(std::move(*variable));
      });
    }
    return result;
  }

  int file_;
  Dwarf* dwarf_;
  TypeTable types_;
  std::map<uint64_t, Dwarf_Die> functions_;  // by the start of each range of code
  std::vector<Variable> statics_;
  std::unordered_map<uint64_t, CodePlace> places_;
};

DebugInfo::DebugInfo() : reader_(std::make_unique<Reader>()) {}

DebugInfo::~DebugInfo() = default;

const CodePlace& DebugInfo::place(uint64_t instruction) { return reader_->place(instruction); }

const std::vector<Variable>& DebugInfo::statics() { return reader_->statics(); }

}  // namespace stridelab::host
