#pragma once

#include <memory>

#include "core/property.h"
#include "core/sample.h"
#include "render/closed_form.h"
#include "render/model.h"
#include "render/restyle.h"

namespace vein::render {

class Generator;

enum class LightingScope { sample, identity };

struct RenderSettings {
  LightingScope lighting = LightingScope::sample;
  std::int64_t seed = 0;

  Properties properties() {
    return {
        {"lighting",
         Choice(&lighting, {"sample", "identity"}),
         {},
         "Draw light and contrast anew for each sample, or once for each identity as the paper does"},
        {"seed", &seed, kSeedRange, "Varies the light and the grain, and keeps the identities"},
    };
  }
};

// CascadedRA-GAN's generator at work. Each call runs on the calling thread alone, and any number may run at
// once.
class Renderer {
 public:
  explicit Renderer(const Model& model);

  // Throws unless the sample is a grown finger that is yet to be rendered.
  Frame render(Sample sample, const RenderSettings& settings) const;

  Grey restyle(const ClosedForm& input, const Random& random) const;

 private:
  std::shared_ptr<const Generator> generator_;
  GrainKernel grain_kernel_{};
};

// The generator's input for a sample, with the same checks as Renderer::render.
ClosedForm closed_form_of(const Sample& sample, const RenderSettings& settings);

}  // namespace vein::render
