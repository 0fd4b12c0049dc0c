// Chooses, at run time, among copies of a handler for several generations of processor.
#pragma once

#include "cpu/program.hpp"

namespace stridelab::cpu {

// Gives Body::run compiled for the widest vector instructions that this processor has.
template <class Body>
struct Vectorized {
  [[gnu::flatten]] static void portable(const Op& op, Warp& warp, LaneMask lanes) { Body::run(op, warp, lanes); }
#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma,bmi2,popcnt")]] static void avx2(const Op& op, Warp& warp, LaneMask lanes) {
    Body::run(op, warp, lanes);
  }
  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi2,popcnt")]] static void avx512(
      const Op& op, Warp& warp, LaneMask lanes) {
    Body::run(op, warp, lanes);
  }
#endif

  static Handler handler();
};

enum class VectorUnit : uint8_t { portable, avx2, avx512 };
// The best there is. Tests lower it to try the others.
VectorUnit& vector_unit();

template <class Body>
Handler Vectorized<Body>::handler() {
#ifdef __x86_64__
  if (vector_unit() == VectorUnit::avx512) return &avx512;
  if (vector_unit() == VectorUnit::avx2) return &avx2;
#endif
  return &portable;
}

}  // namespace stridelab::cpu
