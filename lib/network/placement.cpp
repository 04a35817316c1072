#include "network/placement.h"

#include <ATen/detail/CUDAHooksInterface.h>

#include "core/error.h"

namespace vein {

c10::Device torch_device(const Device* device) {
  if (device == nullptr) return c10::kCPU;
  if (!at::detail::getCUDAHooks().hasCUDA()) {
    throw Error(Error::Kind::settings,
                "this LibTorch cannot use the GPU: it was built without CUDA, or for a newer driver. "
                "VEIN_ENV=cuda ./run has one with CUDA");
  }
  return {c10::kCUDA, static_cast<c10::DeviceIndex>(device->number())};
}

}  // namespace vein
