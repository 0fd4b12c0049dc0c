// The handle of a kernel is the address of its Function, and that of a module the address of its own record.
#pragma once

#include "runtime/driver/api.hpp"

namespace stridelab::runtime {

// Null unless cuModuleGetFunction gave that handle, and its module is still loaded. Only with the core's lock.
Function* function_of(CUfunction handle);

// Loading and linking share these.

// Throws Stopped for an image that has only machine code.
std::string_view plain_ptx_of(const void* image);
// A function of the API whose body is given the content of a file.
CUresult with_file(const char* function, const char* path,
                   const std::function<Status(Operation&, const std::string&)>& body);
// Our compiler has nothing to say.
void clear_logs(unsigned count, const CUjit_option* options, void* const* values);

}  // namespace stridelab::runtime
