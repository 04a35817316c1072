#include "render/look.h"

#include <ATen/Context.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/replication_pad2d.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>

#include "network/heap.h"
#include "network/placement.h"
#include "network/threads.h"
#include "render/generator.h"

namespace vein::render {
namespace {

// A generator that is fitted to a scanner learns the ends of its frame as ripples this near the edge of its
// input.
constexpr int kRippleCells = 24;

// A generator knows only fingers that point right. `margin` moves the edge of its input out of view.
at::Tensor look_of(const Generator& generator, at::Tensor planes, int quarter_turns, int margin,
                   at::ScalarType layers) {
  if (quarter_turns != 0) planes = planes.rot90(-quarter_turns, {2, 3});
  if (margin > 0) planes = at::replication_pad2d(planes, {margin, margin, margin, margin});
  const at::Tensor look = generator.look(planes, layers)
                              .slice(2, margin, planes.size(2) - margin)
                              .slice(3, margin, planes.size(3) - margin);
  return quarter_turns != 0 ? look.rot90(quarter_turns, {2, 3}) : look;
}

}  // namespace

LookNetwork::LookNetwork(const Model& model, const Device* device, Precision precision)
    : device_(precision == Precision::host ? nullptr : device),
      half_(precision == Precision::half),
      margin_(model.scanner ? kRippleCells : 0) {
  keep_small_tensors();
  const LocalThreads one_thread(1);
  generator_ = std::make_shared<Generator>(model);
  generator_->weights().move_to(torch_device(device_));
}

Plane LookNetwork::look(Plane channels, int quarter_turns) const {
  const Size grid{channels.width() / 3, channels.height()};
  Plane look = Plane::here({grid.width, 3 * grid.height});
  if (Device* const device = current_device()) {
    device->call({shared_from_this(),
                  grid,
                  quarter_turns,
                  channels.elements(),
                  {look.view().data, look.elements().size()}});
  } else {
    run(channels.view().data, look.view().data, 1, grid, quarter_turns);
  }
  return look;
}

void LookNetwork::run(float* in, float* out, int count, Size size, int quarter_turns) const {
  // On a GPU this may be called on a trainer's thread, with its stream and its autocasting.
  const at::Device device = torch_device(device_);
  const c10::StreamGuard stream(c10::Stream(c10::Stream::DEFAULT, device));
  const c10::impl::ExcludeDispatchKeyGuard no_autocast(c10::autocast_dispatch_keyset);
  const c10::InferenceMode inference;
  const at::NoTF32Guard exact;
  const LocalThreads one_thread(1);
  const at::TensorOptions options = at::TensorOptions(at::kFloat).device(device);
  const at::Tensor planes =
      at::from_blob(in, {count, size.height, size.width, 3}, options).permute({0, 3, 1, 2});
  at::from_blob(out, {count, 3, size.height, size.width}, options)
      .copy_(look_of(*generator_, planes, quarter_turns, margin_, half_ ? at::kHalf : at::kFloat));
}

}  // namespace vein::render
