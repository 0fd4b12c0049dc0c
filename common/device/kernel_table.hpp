// A back end's kernels, numbered in order of first use.
#pragma once

#include <deque>
#include <map>

#include "device/device.hpp"
#include "ptx/module.hpp"

namespace stridelab::device {

template <class Kernel>
class KernelTable {
 public:
  // The first call for a function makes Kernel(function, id, arguments...).
  const Kernel& load(const ptx::Function& function, auto&... arguments) {
    const Kernel*& kernel = by_function_[&function];
    if (!kernel) kernel = &kernels_.emplace_back(function, static_cast<KernelId>(kernels_.size()), arguments...);
    return *kernel;
  }

  [[nodiscard]] const Kernel& at(KernelId id) const { return kernels_.at(id); }

 private:
  std::deque<Kernel> kernels_;
  std::map<const ptx::Function*, const Kernel*> by_function_;
};

}  // namespace stridelab::device
