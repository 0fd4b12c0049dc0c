// A PTX module, with every name resolved and every instruction tied to its source line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stridelab::ptx {

inline constexpr uint32_t none = UINT32_MAX;

struct Type {
  enum Kind : uint8_t { bits, unsigned_integer, signed_integer, floating, brain_float, predicate };
  Kind kind = bits;
  uint8_t size_bytes = 0;
  bool paired = false;  // f16x2: two halves in four bytes

  [[nodiscard]] bool is_integer() const { return kind <= signed_integer; }
  [[nodiscard]] bool is_signed() const { return kind == signed_integer; }
  bool operator==(const Type&) const = default;
};

// Takes a name without its dot: "u32".
std::optional<Type> type_named(std::string_view name);

enum class Space : uint8_t { generic, global, shared, constant, local, param };
std::optional<Space> space_named(std::string_view name);

// Where something stands in the PTX text, for those who rewrite it.
struct TextRange {
  size_t begin = 0, end = 0;

  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

// A place in initial data that holds a symbol's address.
struct Relocation {
  uint64_t offset_bytes = 0;
  std::string symbol;
  int64_t addend = 0;
  uint8_t size_bytes = 8;
  uint8_t shift_bits = 0;  // 0xFF00(symbol) takes the second byte
};

struct Data {
  std::vector<std::byte> bytes;
  std::vector<Relocation> relocations;
};

struct Variable {
  std::string name;
  Space space = Space::global;
  Type type;
  uint64_t size_bytes = 0;
  uint32_t alignment_bytes = 1;
  bool is_array = false;
  bool is_extern = false;
  bool is_managed = false;
  Data initial;  // may be shorter than the variable; the rest is 0
  TextRange text;
};

struct Register {
  std::string name;
  Type type;
};

struct Operand {
  enum Kind : uint8_t {
    reg,       // `index` into Function::registers
    special,   // `name` is "%tid.x"
    integer,   // `bits`
    float32,   // `bits`
    float64,   // `bits`
    variable,  // `index` into Function::variables
    symbol,    // `name` of a module's variable or function, or of a call prototype
    label,     // `index` of the instruction that follows it
    list,      // {a, b}, (a, b) or a table of branch targets: `elements`
    pair,      // a|b: `elements`
    sink,      // _
  };
  Kind kind = sink;
  bool negated = false;      // !p
  bool in_brackets = false;  // [a+4]
  uint32_t index = 0;
  uint64_t bits = 0;
  int64_t offset = 0;
  std::string name;
  std::vector<Operand> elements;
  TextRange text;
};

struct Location {
  uint32_t file = 0;  // key of Module::files
  uint32_t line = 0;
  uint32_t inlined_at = none;  // an earlier index into Module::locations
};

struct Instruction {
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // {"global", "f32"}
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  uint32_t location = none;  // index into Module::locations
  TextRange text;            // from the guard to the semicolon

  [[nodiscard]] bool has(std::string_view modifier) const;
  [[nodiscard]] std::string name() const;  // "ld.global.f32"
};

// What ptxas found that a function needs on a card. The build leaves it in the text as the name of a function that
// nothing calls, since NVIDIA's tools drop comments and refuse pragmas.
struct Resources {
  uint32_t registers = 0;  // of a kernel
  uint64_t frame_bytes = 0;
};

inline constexpr std::string_view resources_prefix = "stridelab_resources$";
std::string resources_declaration(std::string_view function, const Resources& resources);

struct Function {
  std::string name;
  bool is_kernel = false;
  bool has_body = false;
  uint32_t max_threads = 0;          // from .maxntid or .reqntid; 0 if not given
  std::vector<Register> registers;   // those in use
  std::vector<Variable> variables;   // of all scopes, with the parameters
  std::vector<uint32_t> parameters;  // indices into `variables`
  std::vector<uint32_t> results;
  std::vector<Instruction> instructions;
  std::map<std::string, uint32_t, std::less<>> labels;  // the index of the instruction that follows each
  uint32_t location = none;
  TextRange text;         // the whole definition
  TextRange name_text;    // the name in its heading
  size_t body_begin = 0;  // just after the opening brace
  std::optional<Resources> resources;
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;  // a definition replaces its declaration
  std::map<std::string, uint32_t, std::less<>> variable_index, function_index;
  std::map<uint32_t, std::string> files;
  std::vector<Location> locations;
  std::map<std::string, Data, std::less<>> sections;  // "debug_info"
  bool is_debug = false;                              // built with -G
  uint32_t architecture = 0;                          // 75 for sm_75
  size_t unit_count = 0;                              // more than 1 if it was linked
  size_t heading_end = 0;                             // just after .address_size

  [[nodiscard]] const Function* find_function(std::string_view name) const;
  [[nodiscard]] const Variable* find_variable(std::string_view name) const;
  // The variable that an operand of that function names, if it names one.
  [[nodiscard]] const Variable* variable_named(const Function& function, const Operand& operand) const;
  [[nodiscard]] uint64_t constant_bytes() const;
};

// The number of the .target, without parsing the rest; 0 if there is none.
uint32_t architecture_of(std::string_view text);

// The operands of a `call`, whichever are present.
struct CallOperands {
  std::vector<Operand> results, arguments;
  Operand target;  // a symbol, or a register for a call through a pointer
};
CallOperands call_operands(const Instruction& call);

}  // namespace stridelab::ptx
