#pragma once

#include <sched.h>

namespace vein {

// A request for 0 threads means one for each core that this process may run on.
inline int threads_for(int requested) {
  if (requested > 0) return requested;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace vein
