#pragma once

#include <memory>
#include <optional>

#include "render/examples.h"
#include "render/training_settings.h"

namespace vein::render {

// Each term before its weight.
struct Losses {
  double discriminators = 0;
  double adversarial = 0;
  double cycle = 0;
  double identity = 0;
  double shape = 0;
  double joint = 0;
  double vein = 0;
};

// CascadedRA-GAN: the generator G to real captures, F back to closed-form images, the global, finger and ROI
// discriminators of G, and CycleGAN's discriminator of F.
class Gan {
 public:
  Gan(const TrainingSettings& settings, const std::optional<Model>& start);
  Gan(const Gan&) = delete;
  Gan& operator=(const Gan&) = delete;
  ~Gan();

  // `step` counts from 1.
  Losses learn(const std::vector<Example>& synthetic, const std::vector<Example>& real, int step);

  // A running mean of G, which is steadier than G itself.
  Model model() const;

  std::map<std::string, StoredTensor> state() const;
  void restore(const std::map<std::string, StoredTensor>& state, const std::string& file);

 private:
  struct Networks;

  TrainingSettings settings_;
  std::unique_ptr<Networks> networks_;
};

}  // namespace vein::render
