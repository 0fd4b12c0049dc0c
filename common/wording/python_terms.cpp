#include "wording/python_terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <cctype>

namespace stridelab::wording {
namespace {

template <class Number>
std::string as_tuple(const std::vector<Number>& numbers) {
  return fmt::format("({}{})", fmt::join(numbers, ", "), numbers.size() == 1 ? "," : "");
}

struct Term {
  std::string_view in_cpp, in_pycuda, in_numba, in_cupy;

  [[nodiscard]] std::string_view in(trace::Api api) const {
    return api == trace::Api::pycuda ? in_pycuda : api == trace::Api::numba ? in_numba : in_cupy;
  }
};

constexpr std::string_view atomic_flag_advice =
    "; with cuda::atomic, store it with memory_order_release and load it with memory_order_acquire";

// A phrase comes before any term that it starts with. Kernels are C++ too, except in Numba. Only CuPy has texture
// objects, and it keeps CUDA's names for their modes.
constexpr auto terms = std::to_array<Term>({
    {"cudaMalloc", "mem_alloc", "cuda.device_array", "cupy.empty"},
    {"cudaMallocManaged", "managed_empty", "cuda.managed_array", "cupy.cuda.malloc_managed"},
    {"cudaMallocHost", "pagelocked_empty", "cuda.pinned_array", "cupyx.empty_pinned"},
    {"cudaMallocPitch, and use the pitch that it gives", "mem_alloc_pitch, and use the pitch that it gives",
     "rows that are padded to such a multiple", "rows that are padded to such a multiple"},
    {"cudaFree", "free()", "del", "del"},
    {"cudaFreeHost", "base.free()", "del", "del"},
    {"with cudaMemcpy and cudaMemcpyDeviceToHost", "with memcpy_dtoh, or get()", "with copy_to_host()", "with get()"},
    {"with cudaMemcpy", "with memcpy_htod or memcpy_dtoh", "with cuda.to_device or copy_to_host",
     "with cupy.asarray or get"},
    {"is a cudaMemcpy missing", "is an upload missing", "is an upload missing", "is an upload missing"},
    // The array's name stands between these two.
    {"the destination comes first, as in cudaMemcpy(host, ", "the destination comes first, as in memcpy_dtoh(host, ",
     "call ", "call "},
    {", bytes, cudaMemcpyDeviceToHost)", ")", ".copy_to_host()", ".get()"},
    {"cudaMemcpy", "memcpy_htod", "cuda.to_device", "cupy.asarray"},
    {"cudaMemcpy2D", "Memcpy2D", "a copy by rows", "cupy.cuda.runtime.memcpy2D"},
    {"cudaMemcpyKind", "direction of a copy", "direction of a copy", "direction of a copy"},
    {"cudaPos", "copy's position", "copy's position", "copy's position"},
    {"The ysize of a cudaPitchedPtr", "A copy's src_height or dst_height", "The height that a copy is given",
     "The ysize of a pitched pointer"},
    {"cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress", "the module's get_global",
     "the module's get_global_symbol", "the module's get_global"},
    {"cudaGetSymbolAddress", "the module's get_global", "the module's get_global_symbol", "the module's get_global"},
    {"cudaMemset", "gpuarray.zeros or memset_d8", "cuda.to_device(np.zeros(...))", "cupy.zeros"},
    {"cudaMemset2D", "memset_d2d8", "a fill by rows", "a fill by rows"},
    {"unless cudaFuncSetAttribute raises that", "unless the kernel's set_attribute raises that", "in Numba",
     "unless the kernel's max_dynamic_shared_size_bytes raises that"},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of multiprocessors", "at most that many blocks",
     "max_cooperative_grid_blocks", "at most that many blocks"},
    {"by cudaLaunchCooperativeKernel", "by a cooperative launch", "by a cooperative launch",
     "with enable_cooperative_groups=True"},
    {"cudaGraphLaunch", "the graph's launch", "the graph's launch", "the graph's launch"},
    {"with cudaErrorMisalignedAddress", "with the error \"misaligned address\"", "with CUDA_ERROR_MISALIGNED_ADDRESS",
     "with cudaErrorMisalignedAddress"},
    {"cudaDeviceSynchronize()", "Context.synchronize()", "cuda.synchronize()", "cupy.cuda.Device().synchronize()"},
    {"cudaEventSynchronize", "synchronize()", "synchronize()", "synchronize()"},
    {"The order is <<<grid, block>>>", "Look at grid= and block=", "The order is [grid, block]",
     "The order is (grid, block, arguments)"},
    {"the third number in <<< >>>", "the launch's shared=", "the fourth item in the launch's brackets",
     "the launch's shared_mem="},
    {"dim3(x, y): a plain number, or (x, y) without dim3,", "tuples with x and y: one with 1 as its y",
     "tuples (x, y): a plain number", "tuples (x, y): (x,)"},
    {"- 1) / ", "- 1) // ", "- 1) // ", "- 1) // "},
    {"Find a row with ", "Pass pitch // itemsize, or find a row with ", "Find a row with ",
     "Pass pitch // itemsize, or find a row with "},
    {" / itemsize", " // itemsize", " // itemsize", " // itemsize"},
    {"its sizeof", "its itemsize", "its itemsize", "its itemsize"},
    {"extern __shared__", "extern __shared__", "dynamic shared", "extern __shared__"},
    {"__syncthreads", "__syncthreads", "cuda.syncthreads", "__syncthreads"},
    {"__syncwarp", "__syncwarp", "cuda.syncwarp", "__syncwarp"},
    {"__threadfence", "__threadfence", "cuda.threadfence", "__threadfence"},
    {"__threadfence_block", "__threadfence_block", "cuda.threadfence_block", "__threadfence_block"},
    {atomic_flag_advice, atomic_flag_advice, "", atomic_flag_advice},
    {"atomicAdd", "atomicAdd", "cuda.atomic.add", "atomicAdd"},
    {" && ", " && ", " and ", " && "},
    {"threadIdx", "threadIdx", "cuda.threadIdx", "threadIdx"},
    {"blockIdx", "blockIdx", "cuda.blockIdx", "blockIdx"},
    {"blockDim", "blockDim", "cuda.blockDim", "blockDim"},
    {"gridDim", "gridDim", "cuda.gridDim", "gridDim"},
});

bool is_in_identifier(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Whether the words stand at that place, and not as a part of a longer name such as cuda.threadIdx.
bool stands_whole_at(std::string_view text, size_t at, std::string_view words) {
  if (!text.substr(at).starts_with(words)) return false;
  const size_t end = at + words.size();
  const bool joins_before =
      at > 0 && is_in_identifier(words.front()) && (is_in_identifier(text[at - 1]) || text[at - 1] == '.');
  const bool joins_after = end < text.size() && is_in_identifier(words.back()) && is_in_identifier(text[end]);
  return !joins_before && !joins_after;
}

const Term* term_standing_at(std::string_view text, size_t at) {
  for (const Term& term : terms) {
    if (stands_whole_at(text, at, term.in_cpp)) return &term;
  }
  return nullptr;
}

std::string with_itemsize(std::string text) {
  for (size_t at = 0; (at = text.find("sizeof(", at)) != std::string::npos; ++at)
    text.replace(at, text.find(')', at) - at + 1, "itemsize");
  return text;
}

}  // namespace

std::string describe_layout(const trace::View& view) {
  return fmt::format("shape {}, strides {}", as_tuple(view.type.extents), as_tuple(view.strides_bytes));
}

std::optional<std::string> dtype_name(trace::ScalarKind scalar, uint32_t size_bytes) {
  using enum trace::ScalarKind;
  if (scalar == unknown || scalar > floating || !std::has_single_bit(size_bytes) || size_bytes > 8) return std::nullopt;
  return fmt::format("{}{}", scalar == floating ? "float" : scalar == signed_integer ? "int" : "uint", 8 * size_bytes);
}

std::string in_terms_of(trace::Api api, std::string advice) {
  if (!is_python(api)) return advice;
  advice = with_itemsize(std::move(advice));
  std::string reworded;
  for (size_t at = 0; at < advice.size();) {
    const Term* term = term_standing_at(advice, at);
    if (term == nullptr) {
      reworded += advice[at++];
    } else {
      reworded += term->in(api);
      at += term->in_cpp.size();
    }
  }
  return reworded;
}

}  // namespace stridelab::wording
