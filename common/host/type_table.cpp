#include "host/type_table.hpp"

#include <array>

namespace stridelab::host {
namespace {

using trace::ScalarKind;

ScalarKind scalar_kind(Dwarf_Die& entry) {
  switch (number_of(entry, DW_AT_encoding).value_or(DW_ATE_signed)) {
    case DW_ATE_float:
      return ScalarKind::floating;
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return ScalarKind::signed_integer;
    case DW_ATE_complex_float:
      return ScalarKind::unknown;
    default:
      return ScalarKind::unsigned_integer;
  }
}

// GCC has its own order of words.
std::string usual_spelling(const std::string& name) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> spellings{{
      {"short int", "short"},
      {"short unsigned int", "unsigned short"},
      {"long int", "long"},
      {"long unsigned int", "unsigned long"},
      {"long long int", "long long"},
      {"long long unsigned int", "unsigned long long"},
  }};
  for (const auto& [theirs, usual] : spellings) {
    if (name == theirs) return std::string(usual);
  }
  return name;
}

// The name of an anonymous struct is that of its typedef.
std::string typedef_name(Dwarf_Die entry) {
  for (std::optional<Dwarf_Die> step = entry; step; step = entry_named_by(*step, DW_AT_type)) {
    if (dwarf_tag(&*step) == DW_TAG_typedef) entry = *step;
  }
  return name_of(entry);
}

// The driver API keeps an address in an integer.
bool is_device_address(Dwarf_Die entry) {
  for (std::optional<Dwarf_Die> step = entry; step; step = entry_named_by(*step, DW_AT_type)) {
    const int tag = dwarf_tag(&*step);
    if (tag == DW_TAG_typedef && name_of(*step) == "CUdeviceptr") return true;
    if (tag != DW_TAG_typedef && tag != DW_TAG_const_type) break;
  }
  return false;
}

// An empty vector's end is its start, and a full one's is nothing of its own.
bool is_end_of_vector(std::string_view member) { return member == "_M_finish" || member == "_M_end_of_storage"; }

// The user knows such a member by the name of the whole object.
bool is_inside_of_library(const Type& record, std::string_view member) {
  const bool is_thrusts = member == "m_storage" || member == "m_begin" || member == "m_iterator";
  return member.starts_with("_M_") || is_thrusts || (record.name == "cudaPitchedPtr" && member == "ptr");
}

void read_bound(Dwarf_Die& range, Type& array) {
  if (auto variable = entry_named_by(range, DW_AT_upper_bound)) {
    array.upper_bound = storage_of(*variable, DW_AT_location);
    if (array.upper_bound) array.upper_bound->indirect = true;
  } else if (const auto bound = number_of(range, DW_AT_upper_bound)) {
    array.count = *bound + 1;
  } else {
    array.count = number_of(range, DW_AT_count).value_or(0);
    array.upper_bound = storage_of(range, DW_AT_upper_bound);
  }
}

}  // namespace

const Type& TypeTable::type_of(Dwarf_Die& entry) {
  const Type& result = convert_type_of(entry);
  while (!unfollowed_.empty()) {
    auto [pointer, pointer_entry] = unfollowed_.back();
    unfollowed_.pop_back();
    pointer->element = &convert_type_of(pointer_entry);
  }
  return result;
}

const Type& TypeTable::convert_type_of(Dwarf_Die& entry) {
  auto written = entry_named_by(entry, DW_AT_type);
  Dwarf_Die plain;
  if (!written || dwarf_peel_type(&*written, &plain) != 0) return void_;
  if (is_device_address(*written)) return device_address_;
  if (const auto known = by_entry_.find(plain.addr); known != by_entry_.end()) return *known->second;

  Type& type = types_.emplace_back();
  by_entry_[plain.addr] = &type;
  type.name = usual_spelling(dwarf_diename(&plain) != nullptr ? name_of(plain) : typedef_name(*written));
  type.size_bytes = number_of(plain, DW_AT_byte_size).value_or(0);
  switch (const int tag = dwarf_tag(&plain)) {
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
      type.kind = Type::Kind::scalar;
      type.scalar = scalar_kind(plain);
      break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      type.kind = tag == DW_TAG_pointer_type ? Type::Kind::pointer : Type::Kind::reference;
      type.scalar = ScalarKind::pointer;
      type.size_bytes = sizeof(void*);
      type.holds_pointers = true;
      unfollowed_.emplace_back(&type, plain);
      break;
    case DW_TAG_array_type:
      convert_array(plain, type);
      break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      if (type.size_bytes != 0) convert_record(plain, type);
      break;
    default:
      break;
  }
  return type;
}

// DWARF has one entry for all the dimensions; we have an array of arrays.
void TypeTable::convert_array(Dwarf_Die& entry, Type& type) {
  std::vector<Type*> dimensions;
  for_each_child(entry, [&](Dwarf_Die& range) {
    dimensions.push_back(dimensions.empty() ? &type : &types_.emplace_back());
    read_bound(range, *dimensions.back());
  });
  const Type* element = &convert_type_of(entry);
  for (; !dimensions.empty(); dimensions.pop_back()) {
    Type& array = *dimensions.back();
    array.kind = Type::Kind::array;
    array.element = element;
    array.size_bytes = array.count * element->size_bytes;
    array.holds_pointers = element->holds_pointers;
    element = &array;
  }
}

void TypeTable::convert_record(Dwarf_Die& entry, Type& type) {
  type.kind = Type::Kind::record;
  type.scalar = ScalarKind::record;
  for_each_child(entry, [&](Dwarf_Die& child) {
    const int tag = dwarf_tag(&child);
    if (tag != DW_TAG_member && tag != DW_TAG_inheritance) return;
    if (dwarf_hasattr(&child, DW_AT_declaration) != 0 || dwarf_hasattr(&child, DW_AT_bit_size) != 0) return;
    const bool placed = dwarf_hasattr(&child, DW_AT_data_member_location) != 0;
    const auto offset_bytes = placed ? number_of(child, DW_AT_data_member_location) : 0;
    std::string name = name_of(child);
    if (!offset_bytes || is_end_of_vector(name)) return;
    if (is_inside_of_library(type, name)) name.clear();
    const Type& member = convert_type_of(child);
    type.members.push_back({std::move(name), *offset_bytes, &member});
    type.holds_pointers |= member.holds_pointers;
  });
}

}  // namespace stridelab::host
