// What this process may use of the machine.
#pragma once

#include <string_view>

namespace gyre {

// Cores, within the affinity mask and a container's quota.
int usable_cores();

// Throws MemoryError, naming `what`, unless `bytes` more can fit. Systems that overcommit would
// grant the allocation and kill R when it is filled. A double, so that products cannot wrap.
void require_memory(double bytes, std::string_view what);

}  // namespace gyre
