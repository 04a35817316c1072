// Pictures in GPU memory, for any library that takes DLPack.

#include "bindings.h"

namespace vein::python {
namespace {

// It keeps the pixels until the consumer has let go, and then until its stream has done with them.
struct Loan {
  std::shared_ptr<const Grey> pixels;
  void* stream;
};

// DLPack numbers the default streams 1 and 2, as the driver's handles do. None is the first, and it serves
// for -1, which asks for no ordering.
nb::ndarray<std::uint8_t> lend(const DeviceArray& array, std::optional<std::intptr_t> stream) {
  Device& device = *array.pixels->device();
  void* const handle = std::bit_cast<void*>(std::max<std::intptr_t>(stream.value_or(1), 1));
  {
    const nb::gil_scoped_release others;
    device.lend(*array.pixels->device_block(), handle);
  }
  const nb::capsule owner(new Loan{array.pixels, handle}, [](void* held) noexcept {
    const std::unique_ptr<Loan> loan(static_cast<Loan*>(held));
    loan->pixels->device()->reclaim(loan->stream);
  });
  const GreyView view = array.pixels->view();
  const int height = view.height / array.planes;
  return {const_cast<std::uint8_t*>(view.data),
          {static_cast<std::size_t>(array.planes), static_cast<std::size_t>(height),
           static_cast<std::size_t>(view.width)},
          owner,
          {std::int64_t{height} * view.stride, view.stride, 1},
          nb::dtype<std::uint8_t>(),
          nb::device::cuda::value,
          device.number()};
}

}  // namespace

void bind_device_array(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<DeviceArray>(module, "DeviceArray")
      .def(
          "__dlpack__",
          [](const DeviceArray& array, std::optional<std::intptr_t> stream, const nb::kwargs&) {
            return lend(array, stream);
          },
          "stream"_a = nb::none(), "others"_a)
      .def("__dlpack_device__", [](const DeviceArray& array) {
        return std::pair(nb::device::cuda::value, array.pixels->device()->number());
      });
  module.def("device_counts", [](const std::string& name) {
    const Device* const device = open_device(name);
    const Device::Counts counts = device != nullptr ? device->counts() : Device::Counts();
    return std::tuple(counts.launches, counts.jobs, counts.downloads, counts.picture_uploads);
  });
}

}  // namespace vein::python
