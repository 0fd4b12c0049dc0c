#include "runtime/libraries/blas_call.hpp"

#include <fmt/format.h>
#include <array>
#include <set>
#include "runtime/callers.hpp"

namespace stridelab::runtime {
namespace {

struct DescribedBlasStatus {
  BlasStatus number;
  const char *name, *text;
  std::optional<Status> stands_for;
};

constexpr BlasStatus blas_execution_failed = 13;  // stands for every status that no other does
constexpr auto blas_statuses = std::to_array<DescribedBlasStatus>({
    {0, "CUBLAS_STATUS_SUCCESS", "success", Status::success},
    {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized", Status::illegal_state},
    {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {7, "CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed to the function",
     Status::invalid_value},
    {8, "CUBLAS_STATUS_ARCH_MISMATCH", "the function requires an architectural feature absent from the device"},
    {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed", Status::invalid_pitch},
    {blas_execution_failed, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
    {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported", Status::not_supported},
    {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
});

DescribedBlasStatus describe_blas_status(BlasStatus status) {
  const auto* found = std::ranges::find(blas_statuses, status, &DescribedBlasStatus::number);
  return found != blas_statuses.end() ? *found : DescribedBlasStatus{status, "<unknown>", "unrecognized status"};
}

// Never destroyed, and guarded by the core's lock.
std::set<const BlasHandle*>& live_handles() {
  static auto* const handles = new std::set<const BlasHandle*>;
  return *handles;
}

// Some routines also name the argument on standard output, by its place in Fortran's BLAS. A matrix's name stands for
// its operation.
void print_complaint(std::string_view function, std::string_view argument) {
  using Places = std::map<std::string_view, int>;
  static const Places of_product{{"A", 1},   {"B", 2},    {"m", 3},    {"n", 4},          {"k", 5},
                                 {"lda", 8}, {"ldb", 10}, {"ldc", 13}, {"batchCount", 14}};
  static const Places of_sum{{"A", 1}, {"B", 2}, {"m", 3}, {"n", 4}, {"lda", 7}, {"ldb", 10}, {"ldc", 12}};
  std::string name(function.substr(std::string_view("cublas").size()));
  const std::string routine = name.substr(1);
  if (routine != "gemm" && routine != "geam" && routine != "gemmStridedBatched") return;
  if (!routine.ends_with("Batched")) name = name.front() + std::string(routine == "gemm" ? "GEMM " : "GEAM ");
  const Places& places = routine == "geam" ? of_sum : of_product;
  if (const auto place = places.find(argument); place != places.end())
    fmt::print(" ** On entry to {} parameter number {} had an illegal value\n", name, place->second);
}

}  // namespace

BlasStatus blas_status(Status status) {
  const auto* found = std::ranges::find(blas_statuses, std::optional(status), &DescribedBlasStatus::stands_for);
  return found != blas_statuses.end() ? found->number : blas_execution_failed;
}

const char* blas_status_name(BlasStatus status) { return describe_blas_status(status).name; }

const char* blas_status_text(BlasStatus status) { return describe_blas_status(status).text; }

BlasStatus blas_api(std::string_view function, const OperationBody& body) {
  static constexpr Dialect dialect{[](Status status) { return blas_status_name(blas_status(status)); }};
  const std::unique_ptr<Caller> caller = make_caller(function);
  return blas_status(perform(dialect, *caller, function.substr(0, function.find("_v2")), Needs::device, body));
}

BlasStatus with_handle(std::string_view function, BlasHandle* handle,
                       const std::function<Status(Operation&, BlasHandle&)>& body) {
  return blas_api(function, [&](Operation& call) {
    if (live_handles().contains(handle)) return body(call, *handle);
    return call.fail(Status::illegal_state, "Its handle was never created, or has been destroyed.");
  });
}

BlasStatus create_handle(std::string_view function, BlasHandle** result, const BlasHandle& settings) {
  return blas_api(function, [&](Operation&) {
    if (result == nullptr) return Status::invalid_value;
    live_handles().insert(*result = new BlasHandle(settings));
    return Status::success;
  });
}

BlasStatus destroy_handle(std::string_view function, BlasHandle* handle) {
  return with_handle(function, handle, [](Operation& call, BlasHandle& live) {
    live_handles().erase(&live);
    delete &live;
    // The reference says that this waits for the device.
    call.context.ordering.await_device(call.record, call.context.call_count);
    if (!call.record.waited_for.empty()) call.record.kind = trace::CallKind::ordering;
    return Status::success;
  });
}

Scalar::Scalar(std::string_view name, const void* address, NumberType type, bool is_on_device)
    : operand_{name, address, declared(type)}, type_(type) {
  if (!is_on_device && address != nullptr)
    value_ = decode_numbers<double>(type, {static_cast<const std::byte*>(address), size_bytes(type)}).front();
}

double Scalar::get(Routine& routine) const {
  return value_ ? *value_ : decode_numbers<double>(type_, routine.read(operand_)).front();
}

RoutineOperand Matrix::operand(int64_t rows, int64_t cols, bool may_be_on_host) const {
  if (is_transposed()) std::swap(rows, cols);
  return {name,
          address,
          declared(type),
          is_row_major ? RoutineOperand::Form::by_rows : RoutineOperand::Form::by_columns,
          static_cast<uint64_t>(rows),
          static_cast<uint64_t>(cols),
          static_cast<uint64_t>(leading),
          may_be_on_host};
}

void ArgumentRules::require(bool holds, const std::function<std::string()>& reason, std::string_view argument) {
  if (holds || are_broken()) return;
  print_complaint(call_.function(), argument);
  call_.record.kind = trace::CallKind::library;
  call_.record.reason = reason();
}

void ArgumentRules::operation(const Matrix& matrix) {
  require(
      matrix.operation >= 0 && matrix.operation <= 2,
      [&] { return fmt::format("Its operation for {} is no cublasOperation_t.", matrix.name); }, matrix.name);
}

void ArgumentRules::size(std::string_view name, int64_t value) {
  require(value >= 0, [&] { return fmt::format("Its {} is {}, and a size cannot be negative.", name, value); }, name);
}

void ArgumentRules::increment(std::string_view name, int64_t value) {
  require(value != 0, [&] {
    return fmt::format("Its {} is 0. It is the distance from one element to the next, which is 1 for neighbours.",
                       name);
  });
}

void ArgumentRules::scalar(const Scalar& value) {
  require(!value.is_missing(), [] { return "It takes alpha and beta by their addresses, and one is null."; });
}

void ArgumentRules::leading(const Matrix& matrix, std::string_view rows_name, int64_t rows, std::string_view cols_name,
                            int64_t cols) {
  if (matrix.is_transposed()) {
    std::swap(rows_name, cols_name);
    std::swap(rows, cols);
  }
  require(
      matrix.leading >= std::max<int64_t>(rows, 1),
      [&] {
        return fmt::format(
            "Its {0} is {1}, but must be at least {2}, which is {3}. {0} is the distance between two {4}s of {5} as it "
            "is stored{6}, and such a {4} has {2} elements.",
            matrix.leading_name, matrix.leading, rows_name, std::max<int64_t>(rows, 1),
            matrix.is_row_major ? "row" : "column", matrix.name,
            matrix.operation != 0 ? ", before it is transposed" : "");
      },
      matrix.leading_name);
}

}  // namespace stridelab::runtime
