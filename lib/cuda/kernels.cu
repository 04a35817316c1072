#include "cuda/rules.h"
#include "cuda/threads.h"

namespace vein::cuda {

template <int kNumber>
__global__ void __launch_bounds__(kThreads) kernel(const Job* jobs) {
  const Job job = jobs[blockIdx.z];
  if constexpr (InSteps<Rule<kNumber>>) {
    const Rule<kNumber> rule = *static_cast<const Rule<kNumber>*>(job.rule);
    for (int step = 0; step < rule.steps(); ++step) {
      step_thread(rule, step, threadIdx.x);
      __syncthreads();
    }
  } else {
    pixel_thread<Rule<kNumber>>(job, blockIdx.x, blockIdx.y, threadIdx.x);
  }
}

// Naming the kernels makes the compiler build them.
template <int... kNumbers>
std::array<void (*)(const Job*), kKernels> all_of(std::integer_sequence<int, kNumbers...>) {
  return {kernel<kNumbers>...};
}

auto all_kernels() { return all_of(std::make_integer_sequence<int, kKernels>()); }

}  // namespace vein::cuda
