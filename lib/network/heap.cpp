#include "network/heap.h"

#include <malloc.h>

#include <new>

namespace vein {

void keep_freed_tensors(int mib) {
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, mib << 20);
  ::mallopt(M_TOP_PAD, 64 << 20);
}

void keep_small_tensors() {
  void* volatile const block = ::operator new(16 << 20);
  ::operator delete(block);
}

}  // namespace vein
