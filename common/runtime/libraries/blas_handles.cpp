// cuBLAS's handles and their settings, and its copies.
#include <fmt/format.h>
#include "runtime/core/memory/transfer.hpp"
#include "runtime/libraries/blas_call.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

template <class Value>
BlasStatus set_setting(const char* function, BlasHandle* handle, Value BlasHandle::* setting, Value value) {
  return with_handle(function, handle, [&](Operation&, BlasHandle& live) {
    live.*setting = value;
    return Status::success;
  });
}

template <class Value>
BlasStatus get_setting(const char* function, BlasHandle* handle, Value BlasHandle::* setting, Value* value) {
  return with_handle(function, handle, [&](Operation&, BlasHandle& live) {
    if (value == nullptr) return Status::invalid_value;
    *value = live.*setting;
    return Status::success;
  });
}

BlasStatus accept_setting(const char* function, BlasHandle* handle) {
  return with_handle(function, handle, [](Operation&, BlasHandle&) { return Status::success; });
}

struct MatrixCopy {
  int rows, cols, element_bytes;
  const void* from;
  int from_leading;
  void* to;
  int to_leading;
};

// A column of cuBLAS's is a row of the copy.
BlasStatus copy_matrix(const char* function, const MatrixCopy& asked, trace::Direction direction,
                       std::optional<void*> stream = {}) {
  return blas_api(function, [&](Operation& call) {
    if (std::min(asked.rows, asked.cols) < 0 ||
        std::min({asked.element_bytes, asked.from_leading, asked.to_leading}) <= 0)
      return call.fail(Status::invalid_value,
                       "No size may be negative, and the element's size and both distances must be above 0.");
    const auto bytes = [&](int count) { return static_cast<uint64_t>(count) * asked.element_bytes; };
    const bool is_packed = asked.from_leading == asked.rows && asked.to_leading == asked.rows;
    trace::Call& record = call.record;
    record.destination = {host::address_of(asked.to), is_packed ? 0 : bytes(asked.to_leading)};
    record.source = {host::address_of(asked.from), is_packed ? 0 : bytes(asked.from_leading)};
    record.extent = is_packed ? trace::Extent{bytes(asked.rows) * asked.cols}
                              : trace::Extent{bytes(asked.rows), static_cast<uint64_t>(asked.cols)};
    record.dimensions = is_packed ? 1 : 2;
    record.direction = direction;
    TransferOptions options{BlasHandle{stream.value_or(nullptr)}.queue(), stream.has_value()};
    if (asked.cols > 1 && std::min(asked.from_leading, asked.to_leading) < asked.rows) {
      options.shape_error = call.fail(
          Status::invalid_pitch,
          fmt::format("A leading dimension is the distance between two columns, so it cannot be less than the {} rows.",
                      asked.rows));
    }
    const Status status = copy(call, options);
    return failed(status) && !record.error_inherited ? Status::invalid_pitch : status;
  });
}

constexpr auto to_device = trace::Direction::host_to_device, to_host = trace::Direction::device_to_host;

}  // namespace

extern "C" {

BlasStatus cublasCreate_v2(BlasHandle** handle) { return create_handle(__func__, handle); }
BlasStatus cublasDestroy_v2(BlasHandle* handle) { return destroy_handle(__func__, handle); }

BlasStatus cublasSetStream_v2(BlasHandle* handle, void* stream) {
  return set_setting(__func__, handle, &BlasHandle::stream, stream);
}
BlasStatus cublasGetStream_v2(BlasHandle* handle, void** stream) {
  return get_setting(__func__, handle, &BlasHandle::stream, stream);
}
BlasStatus cublasSetPointerMode_v2(BlasHandle* handle, int mode) {
  return set_setting(__func__, handle, &BlasHandle::pointer_mode, mode);
}
BlasStatus cublasGetPointerMode_v2(BlasHandle* handle, int* mode) {
  return get_setting(__func__, handle, &BlasHandle::pointer_mode, mode);
}
BlasStatus cublasSetMathMode(BlasHandle* handle, int mode) {
  return set_setting(__func__, handle, &BlasHandle::math_mode, mode);
}
BlasStatus cublasGetMathMode(BlasHandle* handle, int* mode) {
  return get_setting(__func__, handle, &BlasHandle::math_mode, mode);
}
BlasStatus cublasSetAtomicsMode(BlasHandle* handle, int mode) {
  return set_setting(__func__, handle, &BlasHandle::atomics_mode, mode);
}
BlasStatus cublasGetAtomicsMode(BlasHandle* handle, int* mode) {
  return get_setting(__func__, handle, &BlasHandle::atomics_mode, mode);
}
BlasStatus cublasSetWorkspace_v2(BlasHandle* handle, void* /*memory*/, size_t /*size_bytes*/) {
  return accept_setting(__func__, handle);
}

BlasStatus cublasGetVersion_v2(BlasHandle* /*handle*/, int* version) {
  if (version == nullptr) return blas_status(Status::invalid_value);
  *version = 130000;  // whose answers these are
  return 0;
}

const char* cublasGetStatusName(BlasStatus status) { return blas_status_name(status); }

const char* cublasGetStatusString(BlasStatus status) { return blas_status_text(status); }

BlasStatus cublasSetMatrix(int rows, int cols, int element_bytes, const void* a, int lda, void* b, int ldb) {
  return copy_matrix(__func__, {rows, cols, element_bytes, a, lda, b, ldb}, to_device);
}
BlasStatus cublasGetMatrix(int rows, int cols, int element_bytes, const void* a, int lda, void* b, int ldb) {
  return copy_matrix(__func__, {rows, cols, element_bytes, a, lda, b, ldb}, to_host);
}
BlasStatus cublasSetMatrixAsync(int rows, int cols, int element_bytes, const void* a, int lda, void* b, int ldb,
                                void* stream) {
  return copy_matrix(__func__, {rows, cols, element_bytes, a, lda, b, ldb}, to_device, stream);
}
BlasStatus cublasGetMatrixAsync(int rows, int cols, int element_bytes, const void* a, int lda, void* b, int ldb,
                                void* stream) {
  return copy_matrix(__func__, {rows, cols, element_bytes, a, lda, b, ldb}, to_host, stream);
}
BlasStatus cublasSetVector(int n, int element_bytes, const void* x, int incx, void* y, int incy) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, to_device);
}
BlasStatus cublasGetVector(int n, int element_bytes, const void* x, int incx, void* y, int incy) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, to_host);
}
BlasStatus cublasSetVectorAsync(int n, int element_bytes, const void* x, int incx, void* y, int incy, void* stream) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, to_device, stream);
}
BlasStatus cublasGetVectorAsync(int n, int element_bytes, const void* x, int incx, void* y, int incy, void* stream) {
  return copy_matrix(__func__, {1, n, element_bytes, x, incx, y, incy}, to_host, stream);
}

BlasStatus cublasXtCreate(BlasHandle** handle) { return create_handle(__func__, handle, {.takes_host_memory = true}); }
BlasStatus cublasXtDestroy(BlasHandle* handle) { return destroy_handle(__func__, handle); }
BlasStatus cublasXtSetBlockDim(BlasHandle* handle, int /*size*/) { return accept_setting(__func__, handle); }

BlasStatus cublasXtDeviceSelect(BlasHandle* handle, int count, const int* devices) {
  return with_handle(__func__, handle, [&](Operation& call, BlasHandle&) {
    return count == 1 && devices[0] == 0 ? Status::success
                                         : call.fail(Status::invalid_value, "There is one device here, number 0.");
  });
}

}  // extern "C"
