// The environment variables through which `stridelab` instructs the runtime inside a program.
#pragma once

namespace stridelab::trace::environment {

inline constexpr const char* records = "STRIDELAB_RECORDS";  // the pipe or file to write to; unset: record nothing
// These five are for digests. Without the first, every launch sends all its events.
inline constexpr const char* answers = "STRIDELAB_ANSWERS";  // the pipe on which a digest is accepted or refused
inline constexpr const char* parcels = "STRIDELAB_PARCELS";  // the descriptors of their sockets, with commas between
inline constexpr const char* max_detail_bytes = "STRIDELAB_MAX_DETAIL_BYTES";
inline constexpr const char* plain_launch = "STRIDELAB_PLAIN_LAUNCH";  // one that sends all its events; the first is 1
inline constexpr const char* digest_all = "STRIDELAB_DIGEST_ALL";      // 1: small launches are digested too
inline constexpr const char* backend = "STRIDELAB_BACKEND";            // auto, cpu or gpu
inline constexpr const char* workers = "STRIDELAB_WORKERS";
inline constexpr const char* architecture = "STRIDELAB_ARCHITECTURE";  // 75, for code that is compiled at run time
inline constexpr const char* optimized = "STRIDELAB_OPTIMIZED";        // 1: such code is built without -G
inline constexpr const char* max_kernel_seconds = "STRIDELAB_MAX_KERNEL_SECONDS";
inline constexpr const char* max_run_seconds = "STRIDELAB_MAX_RUN_SECONDS";  // 0: no limit
inline constexpr const char* max_threads = "STRIDELAB_MAX_THREADS";
inline constexpr const char* max_memory_bytes = "STRIDELAB_MAX_MEMORY_BYTES";
inline constexpr const char* gpu_buffer_bytes = "STRIDELAB_GPU_BUFFER_BYTES";
inline constexpr const char* time_kernels = "STRIDELAB_TIME_KERNELS";  // 1: time each launch on the GPU

}  // namespace stridelab::trace::environment
