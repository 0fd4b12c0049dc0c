#include "cpu/instructions/vector_unit.hpp"

namespace stridelab::cpu {

VectorUnit& vector_unit() {
  static VectorUnit unit = [] {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
      return VectorUnit::avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
      return VectorUnit::avx2;
#endif
    return VectorUnit::portable;
  }();
  return unit;
}

}  // namespace stridelab::cpu
