#include "runtime/driver/modules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <system_error>

#include "base/files.hpp"
#include "base/quantities.hpp"
#include "device/debug_names.hpp"
#include "ptx/lexer.hpp"
#include "ptx/parser.hpp"
#include "runtime/core/attributes.hpp"
#include "runtime/core/kernels/fat_binary.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

struct DriverModule {
  Module* module = nullptr;
  std::set<std::string> kernels;  // by symbol
};

// Guarded by the core's lock.
struct LoadedByDriver {
  std::map<CUmodule, DriverModule> modules;
  std::map<CUfunction, CUmodule> owners;
};

LoadedByDriver& loaded_by_driver() {
  static auto* const loaded = new LoadedByDriver;
  return *loaded;
}

// A card's compiler refuses these; nothing else has looked at code that is compiled as the program runs.
Status check_constant_memory(Operation& call, const ptx::Module& parsed) {
  const uint64_t size_bytes = parsed.constant_bytes();
  const uint64_t limit_bytes = attribute(call.context, Attribute::total_constant_memory);
  if (size_bytes <= limit_bytes) return Status::success;
  return call.fail(Status::invalid_ptx, fmt::format("The module's constant arrays take {}, and a card allows {}.",
                                                    base::format_bytes(size_bytes), base::format_bytes(limit_bytes)));
}

Status check_shared_memory(Operation& call, const Function& function) {
  const uint64_t limit_bytes = attribute(call.context, Attribute::max_shared_memory_per_block);
  if (function.kernel->static_shared_bytes <= limit_bytes) return Status::success;
  return call.fail(
      Status::invalid_ptx,
      fmt::format("The shared arrays of {} take {}, and a card allows {}. Make the tiles smaller.", function.name,
                  base::format_bytes(function.kernel->static_shared_bytes), base::format_bytes(limit_bytes)));
}

Status load_module(Operation& call, CUmodule* handle, const void* image) {
  if (handle == nullptr || image == nullptr) return Status::invalid_value;
  const std::string_view text = plain_ptx_of(image);
  if (text.find(".version") == std::string_view::npos)
    return call.fail(Status::invalid_image, "It is given neither PTX nor a compiled module.");
  DriverModule loaded;
  try {
    const ptx::Module parsed = ptx::parse(text);
    if (const Status status = check_constant_memory(call, parsed); failed(status)) return status;
    for (const ptx::Function& function : parsed.functions) {
      if (function.is_kernel) loaded.kernels.insert(function.name);
    }
    call.context.architecture = std::max(call.context.architecture, parsed.architecture);
  } catch (const ptx::ParseError& error) {
    throw device::Stopped(
        {trace::Stop::Cause::unsupported, std::string("the module's PTX cannot be read: ") + error.what()});
  }
  loaded.module = &call.context.modules.load(call, std::array{image});
  *handle = reinterpret_cast<CUmodule>(loaded.module);
  loaded_by_driver().modules.emplace(*handle, std::move(loaded));
  return Status::success;
}

CUresult load_image(const char* function, CUmodule* handle, const void* image) {
  return driver_api(function, Needs::device, [&](Operation& call) { return load_module(call, handle, image); });
}

CUresult with_module(const char* function, CUmodule handle,
                     const std::function<Status(Operation&, DriverModule&)>& body) {
  return driver_api(function, Needs::nothing, [&](Operation& call) {
    const auto found = loaded_by_driver().modules.find(handle);
    return found != loaded_by_driver().modules.end() ? body(call, found->second) : Status::invalid_handle;
  });
}

std::string why_not_found(const DriverModule& loaded, const std::string& name) {
  const bool is_mangled = std::ranges::any_of(
      loaded.kernels, [&](const std::string& symbol) { return device::plain_name(symbol) == name; });
  return is_mangled ? fmt::format("C++ has given the kernel {} a longer name. Declare it extern \"C\".", name)
                    : fmt::format("The module has no kernel named {}.", name);
}

}  // namespace

namespace stridelab::runtime {

Function* function_of(CUfunction handle) {
  return loaded_by_driver().owners.contains(handle) ? reinterpret_cast<Function*>(handle) : nullptr;
}

std::string_view plain_ptx_of(const void* image) {
  const std::string_view text = ptx_in(image);
  if (text.empty()) refuse("a module of machine code (build it as PTX, with nvcc -G -ptx)");
  return text;
}

CUresult with_file(const char* function, const char* path,
                   const std::function<Status(Operation&, const std::string&)>& body) {
  return driver_api(function, Needs::device, [&](Operation& call) {
    if (path == nullptr) return Status::invalid_value;
    std::string content;
    try {
      content = base::read_file(path);
    } catch (const std::system_error& error) {
      return call.fail(Status::file_not_found, fmt::format("It {}.", error.what()));
    }
    return body(call, content);
  });
}

void clear_logs(unsigned count, const CUjit_option* options, void* const* values) {
  if (options == nullptr || values == nullptr) return;
  for (unsigned i = 0; i < count; ++i) {
    const bool is_log = options[i] == CU_JIT_INFO_LOG_BUFFER || options[i] == CU_JIT_ERROR_LOG_BUFFER;
    if (is_log && values[i] != nullptr) *static_cast<char*>(values[i]) = '\0';
  }
}

}  // namespace stridelab::runtime

CUresult cuModuleLoadData(CUmodule* module, const void* image) { return load_image(__func__, module, image); }

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) { return load_image(__func__, module, image); }

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  clear_logs(count, options, values);
  return load_image(__func__, module, image);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return with_file(__func__, path,
                   [&](Operation& call, const std::string& image) { return load_module(call, module, image.c_str()); });
}

// The code stays, since the trace refers to it.
CUresult cuModuleUnload(CUmodule module) {
  return device_api(__func__, 0, [&](Operation&) {
    if (loaded_by_driver().modules.erase(module) == 0) return Status::invalid_handle;
    std::erase_if(loaded_by_driver().owners, [&](const auto& owned) { return owned.second == module; });
    return Status::success;
  });
}

CUresult cuModuleGetFunction(CUfunction* handle, CUmodule module, const char* name) {
  return with_module(__func__, module, [&](Operation& call, DriverModule& loaded) {
    if (handle == nullptr || name == nullptr) return Status::invalid_value;
    if (!loaded.kernels.contains(name)) return call.fail(Status::name_not_found, why_not_found(loaded, name));
    Function& function = loaded.module->function(call, name);
    if (const Status status = check_shared_memory(call, function); failed(status)) return status;
    *handle = reinterpret_cast<CUfunction>(&function);
    loaded_by_driver().owners.emplace(*handle, module);
    return Status::success;
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size_bytes, CUmodule module, const char* name) {
  return with_module(__func__, module, [&](Operation& call, DriverModule& loaded) {
    if (name == nullptr) return Status::invalid_value;
    const auto found = loaded.module->variables.find(name);
    if (found == loaded.module->variables.end())
      return call.fail(Status::name_not_found, fmt::format("The module has no variable named {}.", name));
    answer(address, found->second->record.address);
    answer(size_bytes, found->second->record.size_bytes);
    return Status::success;
  });
}
