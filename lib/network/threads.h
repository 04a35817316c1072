#pragma once

namespace vein {

// Sets how many threads LibTorch's operators use when they are called from this thread. at::set_num_threads
// would change it for the whole process, a Python host included.
class LocalThreads {
 public:
  explicit LocalThreads(int count);
  LocalThreads(const LocalThreads&) = delete;
  LocalThreads& operator=(const LocalThreads&) = delete;
  ~LocalThreads();

 private:
  int openmp_before_;
  int mkl_before_;
};

// Every training step frees tensors that malloc would hand back to the kernel, only to fault them in again.
// This stops that for the whole process, so it is for programs, not for elements.
void keep_freed_tensors();

// The same for the few megabytes that one frame's layers need. It changes no setting: glibc keeps twice the
// largest block that a process has freed, unless the process has chosen otherwise.
void keep_small_tensors();

}  // namespace vein
