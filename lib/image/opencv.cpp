#include "image/opencv.h"

#include <dlfcn.h>

namespace vein {
namespace {

// Returns the number before. It is a setting of the calling thread.
int set_parallel_levels(int levels) {
  static const auto get = reinterpret_cast<int (*)()>(::dlsym(RTLD_DEFAULT, "omp_get_max_active_levels"));
  static const auto set = reinterpret_cast<void (*)(int)>(::dlsym(RTLD_DEFAULT, "omp_set_max_active_levels"));
  if (get == nullptr || set == nullptr) return 0;
  const int before = get();
  set(levels);
  return before;
}

}  // namespace

SerialOpenCv::SerialOpenCv() : levels_before_(set_parallel_levels(0)) { cv::ipp::setUseIPP(false); }

SerialOpenCv::~SerialOpenCv() {
  cv::ipp::setUseIPP(ipp_before_);
  set_parallel_levels(levels_before_);
}

}  // namespace vein
