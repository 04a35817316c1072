// GStreamer loads a driver only if it has all these. None may be called: among them is the device-wide wait.

#include <cstdio>
#include <cstdlib>

#define VEIN_UNUSED(name)                                                \
  extern "C" void name() {                                               \
    std::fputs("the driver's double was asked for " #name "\n", stderr); \
    std::abort();                                                        \
  }

// NOLINTBEGIN(readability-identifier-naming)
VEIN_UNUSED(cuCtxCreate_v2)
VEIN_UNUSED(cuCtxDestroy_v2)
VEIN_UNUSED(cuCtxDisablePeerAccess)
VEIN_UNUSED(cuCtxEnablePeerAccess)
VEIN_UNUSED(cuCtxSetLimit)
VEIN_UNUSED(cuCtxSynchronize)
VEIN_UNUSED(cuDeviceCanAccessPeer)
VEIN_UNUSED(cuDeviceGetName)
VEIN_UNUSED(cuDeviceGetUuid)
VEIN_UNUSED(cuDriverGetVersion)
VEIN_UNUSED(cuEventDestroy_v2)
VEIN_UNUSED(cuGLGetDevices_v2)
VEIN_UNUSED(cuGraphicsGLRegisterBuffer)
VEIN_UNUSED(cuGraphicsGLRegisterImage)
VEIN_UNUSED(cuGraphicsMapResources)
VEIN_UNUSED(cuGraphicsResourceGetMappedPointer_v2)
VEIN_UNUSED(cuGraphicsResourceSetMapFlags_v2)
VEIN_UNUSED(cuGraphicsSubResourceGetMappedArray)
VEIN_UNUSED(cuGraphicsUnmapResources)
VEIN_UNUSED(cuGraphicsUnregisterResource)
VEIN_UNUSED(cuIpcCloseMemHandle)
VEIN_UNUSED(cuIpcGetEventHandle)
VEIN_UNUSED(cuIpcGetMemHandle)
VEIN_UNUSED(cuIpcOpenEventHandle)
VEIN_UNUSED(cuIpcOpenMemHandle)
VEIN_UNUSED(cuMemcpy2D_v2)
VEIN_UNUSED(cuMemcpyDtoDAsync_v2)
VEIN_UNUSED(cuMemcpyDtoD_v2)
VEIN_UNUSED(cuMemcpyDtoH_v2)
VEIN_UNUSED(cuMemcpyHtoD_v2)
VEIN_UNUSED(cuMemsetD2D16Async)
VEIN_UNUSED(cuMemsetD2D16_v2)
VEIN_UNUSED(cuMemsetD2D32Async)
VEIN_UNUSED(cuMemsetD2D32_v2)
VEIN_UNUSED(cuMemsetD2D8Async)
VEIN_UNUSED(cuMemsetD2D8_v2)
VEIN_UNUSED(cuModuleLoadData)
VEIN_UNUSED(cuModuleUnload)
VEIN_UNUSED(cuTexObjectCreate)
VEIN_UNUSED(cuTexObjectDestroy)
// NOLINTEND(readability-identifier-naming)
