// Connects a digest::Digester to `stridelab`.
#pragma once

#include "digest/digester.hpp"

namespace stridelab::runtime {

// Null unless `stridelab` takes digests from this process. Throws device::Stopped.
digest::Digester* digester();

}  // namespace stridelab::runtime
