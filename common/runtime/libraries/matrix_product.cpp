#include "runtime/libraries/matrix_product.hpp"

#include <fmt/format.h>
#include "base/bytes.hpp"
#include "runtime/libraries/openblas.hpp"

namespace stridelab::runtime {
namespace {

// Each matrix of the batch by itself.
std::vector<Matrix> members_of(const Matrix& batch, int64_t count, Routine& routine) {
  std::vector<Matrix> members(count, batch);
  trace::Bytes table;
  if (batch.is_table) {
    table = routine.read({batch.name == "A"   ? "Aarray"
                          : batch.name == "B" ? "Barray"
                                              : "Carray",
                          batch.address,
                          {"void*", trace::ScalarKind::pointer, sizeof(void*)},
                          RoutineOperand::Form::vector,
                          1,
                          static_cast<uint64_t>(count)});
  }
  for (int64_t i = 0; i < count; ++i) {
    members[i].address = host::bytes_at(batch.is_table ? base::load<uint64_t>(table, i * sizeof(uint64_t))
                                                       : host::address_of(batch.address) +
                                                             i * batch.batch_stride * size_bytes(batch.type));
  }
  return members;
}

template <class Real>
void multiply_batch(Routine& routine, const MatrixProduct& product, Real alpha, Real beta, bool may_be_on_host) {
  const auto& [m, n, k] = std::tie(product.m, product.n, product.k);
  const bool has_factors = alpha != 0 && k > 0;
  const auto batch = [&](const Matrix& all, bool is_used) {
    return is_used ? members_of(all, product.batch_count, routine) : std::vector<Matrix>();
  };
  const std::vector<Matrix> as = batch(product.a, has_factors), bs = batch(product.b, has_factors),
                            cs = batch(product.c, true), ds = product.d ? batch(*product.d, true) : cs;
  const auto read = [&](const Matrix& matrix, int64_t rows, int64_t cols) {
    return decode_numbers<Real>(matrix.type, routine.read(matrix.operand(rows, cols, may_be_on_host)));
  };
  // A result that is stored by rows sees the factors the other way round.
  const bool by_rows = product.c.is_row_major;
  const auto use_of = [&](const Matrix& matrix) {
    return matrix.is_transposed() != by_rows ? CblasTrans : CblasNoTrans;
  };
  for (int64_t i = 0; i < product.batch_count; ++i) {
    const std::vector<Real> a = has_factors ? read(as[i], m, k) : std::vector<Real>(),
                            b = has_factors ? read(bs[i], k, n) : std::vector<Real>();
    std::vector<Real> c = beta != 0 ? read(cs[i], m, n) : std::vector<Real>(m * n);
    if (has_factors) {
      blas<Real>().gemm(by_rows ? CblasRowMajor : CblasColMajor, use_of(product.a), use_of(product.b), m, n, k, alpha,
                        a.data(), product.a.is_transposed() ? k : m, b.data(), product.b.is_transposed() ? n : k, beta,
                        c.data(), by_rows ? n : m);
    } else {
      for (Real& cell : c) cell *= beta;
    }
    routine.write(ds[i].operand(m, n, may_be_on_host), encode_numbers<Real>(ds[i].type, c));
  }
}

NumberType scalars_of_compute_type(int compute_type) {
  using enum NumberType;
  constexpr int first_compute_type = 64, first_fast_type = 74;
  // A caller in C may still pass a cudaDataType. The others come in pairs, and the fast ones all work on floats.
  if (compute_type < first_compute_type) return supported_type(compute_type);
  if (compute_type >= first_fast_type) return f32;
  return std::array{f16, f32, f32, f64, s32}[(compute_type - first_compute_type) / 2];
}

bool has_product_of(NumberType scalars, NumberType factors, NumberType result) {
  using enum NumberType;
  if (scalars == s32) return factors == s8 && result == s32;
  if (scalars != f32) return factors == scalars && result == scalars;
  if (factors == f16 || factors == bf16) return result == f32 || result == factors;
  return (factors == f32 || factors == s8) && result == f32;
}

}  // namespace

NumberType supported_type(int data_type) {
  const std::optional<NumberType> type = number_type(data_type);
  if (!type) refuse(fmt::format("a product of complex or very short numbers (cudaDataType {})", data_type));
  return *type;
}

std::optional<NumberType> scalars_of_product(int compute_type, NumberType a, NumberType b, NumberType c) {
  const NumberType scalars = scalars_of_compute_type(compute_type);
  return a == b && has_product_of(scalars, a, c) ? std::optional(scalars) : std::nullopt;
}

Status multiply(Operation& call, const BlasHandle& handle, const MatrixProduct& product) {
  const Scalar alpha("alpha", product.alpha, product.scalars, handle.pointer_mode != 0),
      beta("beta", product.beta, product.scalars, handle.pointer_mode != 0);
  ArgumentRules rules(call);
  rules.operation(product.a);
  rules.operation(product.b);
  for (const auto& [name, size] :
       {std::pair("m", product.m), {"n", product.n}, {"k", product.k}, {"batchCount", product.batch_count}})
    rules.size(name, size);
  rules.leading(product.a, "m", product.m, "k", product.k);
  rules.leading(product.b, "k", product.k, "n", product.n);
  rules.leading(product.c, "m", product.m, "n", product.n);
  if (product.d) rules.leading(*product.d, "m", product.m, "n", product.n);
  rules.scalar(alpha);
  rules.scalar(beta);
  const bool is_empty = product.m == 0 || product.n == 0 || product.batch_count == 0;
  for (const Matrix* matrix : {&product.a, &product.b, &product.c}) {
    const bool is_used = matrix == &product.c ? !product.d : product.k != 0 && !alpha.is_zero();
    rules.require(is_empty || !is_used || matrix->address != nullptr,
                  [&] { return fmt::format("Its {} is a null pointer.", matrix->name); });
  }
  if (rules.are_broken()) return Status::invalid_value;
  if (is_empty) return Status::success;
  return Routine::submit(call, handle.queue(), [=, on_host = handle.takes_host_memory](Routine& routine) {
    routine.mark_as_product();
    if (on_host) routine.make_host_wait();
    const double factor = alpha.get(routine), share = beta.get(routine);
    // A double holds every sum of 32-bit integers exactly.
    if (product.scalars == NumberType::f64 || product.scalars == NumberType::s32)
      return multiply_batch<double>(routine, product, factor, share, on_host);
    multiply_batch<float>(routine, product, static_cast<float>(factor), static_cast<float>(share), on_host);
  });
}

}  // namespace stridelab::runtime
