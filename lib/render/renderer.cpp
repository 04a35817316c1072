#include "render/renderer.h"

#include <ATen/ops/from_blob.h>
#include <ATen/ops/replication_pad2d.h>
#include <c10/core/InferenceMode.h>

#include <cstring>

#include "core/error.h"
#include "core/pixel_loop.h"
#include "core/resample.h"
#include "network/threads.h"
#include "render/generator.h"

namespace vein::render {
namespace {

// The generator's three input channels, interleaved.
Plane generator_input(const ClosedForm& input, int cell) {
  const Plane image = cell_means(input.image.view(), cell);
  const Plane finger = cell_means(input.finger.view(), cell);
  const Upsampled joints(input.joints.view(), input.cell / cell, image.width());
  Plane channels({3 * image.width(), image.height()});
  for_each_pixel(image.view().all(), [out = channels.view(), image = image.view(), finger = finger.view(),
                                      joints = joints.reader()](int x, int y) {
    out(3 * x, y) = image(x, y);
    out(3 * x + 1, y) = finger(x, y);
    out(3 * x + 2, y) = joints(x, y);
  });
  return channels;
}

// A generator that is fitted to a scanner learns the ends of its frame as ripples this near the edge of its
// input.
constexpr int kRippleCells = 24;

// A generator knows only fingers that point right. `margin` moves the edge of its input out of view.
at::Tensor look_of(const Generator& generator, at::Tensor planes, int quarter_turns, int margin) {
  if (quarter_turns != 0) planes = planes.rot90(-quarter_turns, {2, 3});
  if (margin > 0) planes = at::replication_pad2d(planes, {margin, margin, margin, margin});
  const at::Tensor look = generator.look(planes)
                              .slice(2, margin, planes.size(2) - margin)
                              .slice(3, margin, planes.size(3) - margin);
  return (quarter_turns != 0 ? look.rot90(quarter_turns, {2, 3}) : look).contiguous();
}

}  // namespace

Renderer::Renderer(const std::optional<Model>& model) {
  if (!model) return;
  if (model->scanner) backdrop_ = model->scanner->backdrop;
  const LocalThreads one_thread(1);
  generator_ = std::make_shared<Generator>(*model);
  std::memcpy(&grain_kernel_, generator_->grain_kernel().const_data_ptr<float>(), sizeof grain_kernel_);
}

ClosedForm closed_form_of(const Sample& sample, const RenderSettings& settings) {
  const auto* const finger =
      sample.labels ? dynamic_cast<const topology::PosedFinger*>(sample.labels->scene().get()) : nullptr;
  if (finger == nullptr && sample.origin == Origin::real) {
    throw Error(
        Error::Kind::input,
        "this frame has no vein map to render: put raganrender after veintopologysrc, with no element "
        "between them that drops metadata");
  }
  if (finger == nullptr || sample.content != Content::maps) {
    throw Error(Error::Kind::input, "this frame is already rendered: use raganrender once");
  }
  const bool fixed = settings.lighting == LightingScope::identity;
  const Random random = fixed ? identity_random(sample.key).at(settings.seed) : sample.random(settings.seed);
  return closed_form(*finger, sample.labels->size(), random.at("light"));
}

Frame Renderer::render(Sample sample, const RenderSettings& settings) const {
  const ClosedForm input = closed_form_of(sample, settings);
  std::optional<Grey> backdrop;
  if (settings.backdrop) {
    if (!backdrop_) {
      throw Error(Error::Kind::settings,
                  "this model has no backdrop: set backdrop=false, or train one with `vein train renderer`");
    }
    backdrop = resized(*backdrop_, input.image.size());
  }
  Grey picture =
      generator_ ? restyle(input, sample.random(settings.seed).at("grain"), backdrop ? &*backdrop : nullptr)
                 : input.picture();
  // The scene is drawn afresh, so maps that a stock element has resampled since must be too.
  if (sample.labels->resampled()) sample.labels = Labels(sample.labels->scene(), picture.size());
  sample.content = Content::image;
  sample.history.push_back({"render", {}});
  return {std::move(picture), std::move(sample)};
}

Grey Renderer::restyle(const ClosedForm& input, const Random& random, const Grey* backdrop) const {
  const LocalThreads one_thread(1);
  const c10::InferenceMode inference;
  const Size size = input.image.size();
  const int cell = generator_->cell(input.cell);
  const Size grid = grid_size(size, cell);

  Plane channels = generator_input(input, cell);
  const at::Tensor tensor = at::from_blob(channels.view().data, {1, grid.height, grid.width, 3}, at::kFloat);
  const at::Tensor look =
      look_of(*generator_, tensor.permute({0, 3, 1, 2}), input.quarter_turns, backdrop_ ? kRippleCells : 0);
  const auto upsampled = [&](LookChannel channel) {
    return Upsampled({look[0][channel].const_data_ptr<float>(), grid.width, grid.height, grid.width}, cell,
                     size.width);
  };
  const Upsampled gain = upsampled(kGain);
  const Upsampled background = upsampled(kBackground);
  const Upsampled grain = upsampled(kGrain);
  const Plane noise = make_image({size.width + 2, size.height + 2}, Noise(random));
  const auto over = [&](auto behind) {
    return make_image(size, Restyle<decltype(behind)>{input.image.view(), input.finger.view(), gain.reader(),
                                                      behind, grain.reader(), noise.view(), grain_kernel_});
  };
  return backdrop != nullptr ? over(Backdrop{backdrop->view()}) : over(background.reader());
}

}  // namespace vein::render
