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

}  // namespace vein
