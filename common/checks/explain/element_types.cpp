#include "checks/explain/element_types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/shape_override.hpp"

namespace stridelab::checks {
namespace {

using trace::DeclaredType;
using trace::ScalarKind;

DeclaredType type_of_access(const Use& use, const Program& program) {
  const trace::Site& site = program.kernel(use.first.moment.call).sites[use.first.site];
  const uint32_t width = use.first.width_bytes;
  const uint32_t scalar_bytes = site.scalar_bytes != 0 ? site.scalar_bytes : width;
  static const std::map<uint32_t, std::string> floating{{2, "half"}, {4, "float"}, {8, "double"}},
      integer{{1, "uchar"}, {2, "short"}, {4, "int"}, {8, "long"}};
  const auto& names = site.scalar == ScalarKind::floating ? floating : integer;
  const auto name = names.find(scalar_bytes);
  if (name == names.end()) return {.element_bytes = width};
  const std::string components = width > scalar_bytes ? fmt::to_string(width / scalar_bytes) : "";
  return element_type(name->second + components).value_or(*element_type(name->second));
}

// A pointer to char or void says little about what kernels keep there.
DeclaredType own_element(const ArrayClues& clues, const Program& program) {
  if (clues.allocation != nullptr && clues.allocation->named_by_program) return clues.declared;
  for (const DeclaredType* type : {&clues.declared, &clues.pointee}) {
    if (type->element_bytes > 1) return *type;
  }
  const auto narrowest = std::ranges::min_element(clues.uses, {}, [](const Use& use) { return use.first.width_bytes; });
  if (narrowest != clues.uses.end() && narrowest->first.width_bytes > 1) return type_of_access(*narrowest, program);
  if (clues.declared.element_bytes == 1) return clues.declared;
  if (clues.pointee.element_bytes == 1 || narrowest == clues.uses.end()) return clues.pointee;
  return type_of_access(*narrowest, program);
}

}  // namespace

DeclaredType byte_element() { return {"byte", ScalarKind::unsigned_integer, 1}; }

DeclaredType choose_element(const std::vector<ArrayClues>& all, ArrayId id, const Program& program) {
  const ArrayClues& clues = all[id];
  DeclaredType element = own_element(clues, program);
  if (clues.partner != trace::none) {
    const DeclaredType theirs = own_element(all[clues.partner], program);
    const bool is_only_from_accesses =
        !clues.uses.empty() && clues.declared.element_bytes <= 1 && clues.pointee.element_bytes <= 1;
    const bool partner_declares_as_much =
        all[clues.partner].declared.element_bytes > 1 && theirs.element_bytes >= element.element_bytes;
    if (element.element_bytes == 0 || (is_only_from_accesses && partner_declares_as_much)) element = theirs;
  }
  if (element.element_bytes == 0) element = byte_element();
  element.extents.clear();
  return element;
}

}  // namespace stridelab::checks
