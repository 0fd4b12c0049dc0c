// What every function of cuBLAS has in common. They are declared here with plain types, so that Stridelab builds
// without cuBLAS's headers.
#pragma once

#include <algorithm>
#include "runtime/core/memory/routine.hpp"
#include "runtime/libraries/numbers.hpp"

namespace stridelab::runtime {

using BlasStatus = int;  // a cublasStatus_t

// What a cublasHandle_t points at.
struct BlasHandle {
  void* stream = nullptr;
  int pointer_mode = 0;  // 1: scalars are on the device
  int math_mode = 0, atomics_mode = 0;
  bool takes_host_memory = false;  // as cuBLASXt does

  [[nodiscard]] Handle queue() const { return stream != nullptr ? host::address_of(stream) : legacy_stream; }
};

// Both in NVIDIA's words, since programs print them.
const char* blas_status_name(BlasStatus status);
const char* blas_status_text(BlasStatus status);
BlasStatus blas_status(Status status);

BlasStatus blas_api(std::string_view function, const OperationBody& body);
BlasStatus with_handle(std::string_view function, BlasHandle* handle,
                       const std::function<Status(Operation&, BlasHandle&)>& body);
BlasStatus create_handle(std::string_view function, BlasHandle** result, const BlasHandle& settings = {});
BlasStatus destroy_handle(std::string_view function, BlasHandle* handle);

template <class Real>
inline constexpr NumberType type_of_real = sizeof(Real) == sizeof(float) ? NumberType::f32 : NumberType::f64;

// An alpha or a beta. One on the host counts as it was at the call.
class Scalar {
 public:
  Scalar(std::string_view name, const void* address, NumberType type, bool is_on_device);

  // As far as the host can tell.
  [[nodiscard]] bool is_zero() const { return value_ == 0; }
  [[nodiscard]] bool is_missing() const { return operand_.address == nullptr; }
  double get(Routine& routine) const;

 private:
  RoutineOperand operand_;
  NumberType type_;
  std::optional<double> value_;
};

struct Matrix {
  std::string_view name, leading_name;  // "A", "lda"
  const void* address = nullptr;
  NumberType type = NumberType::f32;
  int64_t leading = 0;
  int operation = 0;         // a cublasOperation_t
  int64_t batch_stride = 0;  // in elements
  bool is_table = false;     // `address` is that of a pointer for each matrix of the batch
  bool is_row_major = false;

  [[nodiscard]] bool is_transposed() const { return (operation != 0) != is_row_major; }
  // As it is stored, where its use has that many rows and columns.
  [[nodiscard]] RoutineOperand operand(int64_t rows, int64_t cols, bool may_be_on_host = false) const;
};

// Keeps the first rule that a call breaks, in the order of its arguments.
class ArgumentRules {
 public:
  explicit ArgumentRules(Operation& call) : call_(call) {}

  void require(bool holds, const std::function<std::string()>& reason, std::string_view argument = {});
  void operation(const Matrix& matrix);
  void size(std::string_view name, int64_t value);
  void increment(std::string_view name, int64_t value);
  void scalar(const Scalar& value);
  // The sizes of the matrix's use, with their names.
  void leading(const Matrix& matrix, std::string_view rows_name, int64_t rows, std::string_view cols_name,
               int64_t cols);

  [[nodiscard]] bool are_broken() const { return !call_.record.reason.empty(); }

 private:
  Operation& call_;
};

// A negative increment walks the same elements backwards, and one of 0 stays on the first.
template <class Real>
class Vector {
 public:
  Vector(std::string_view name, const Real* address, int64_t count, int64_t increment)
      : operand_{name,
                 address,
                 declared(type_of_real<Real>),
                 RoutineOperand::Form::vector,
                 1,
                 static_cast<uint64_t>(increment == 0 ? std::min<int64_t>(count, 1) : count),
                 static_cast<uint64_t>(std::max<int64_t>(std::abs(increment), 1))},
        count_(count),
        increment_(increment) {}

  std::vector<Real> read(Routine& routine) const {
    std::vector<Real> values = decode_numbers<Real>(type_of_real<Real>, routine.read(operand_));
    if (increment_ < 0) std::ranges::reverse(values);
    if (increment_ == 0 && count_ > 0) values.resize(count_, Real{values.front()});
    return values;
  }

  void write(Routine& routine, std::vector<Real> values) const {
    if (increment_ < 0) std::ranges::reverse(values);
    routine.write(operand_, encode_numbers<Real>(type_of_real<Real>, std::span(values).last(operand_.run_count)));
  }

 private:
  RoutineOperand operand_;
  int64_t count_, increment_;
};

}  // namespace stridelab::runtime
