#include "training_progress.h"

#include "interrupt.h"

namespace vein::cli {

void TrainingProgress::show(int step, const std::string& note) {
  if (resumed_at_ < 0) {
    resumed_at_ = step - 1;
    if (resumed_at_ > 0) fmt::print(stderr, "Going on from step {} of {}\n", resumed_at_, checkpoint_);
  }
  progress_.show(step, resumed_at_, note);
}

void train_with_progress(int steps, const std::string& model,
                         const std::function<bool(const StepObserver&)>& train) {
  catch_interrupts();
  TrainingProgress progress(steps, Checkpoints::beside(model));
  double mean = NAN;
  const bool finished = train([&](int step, double loss) {
    mean = std::isnan(mean) ? loss : std::lerp(mean, loss, 0.02);
    progress.show(step, fmt::format("(loss {:.3f})", mean));
    return !interrupted();
  });
  if (!finished) throw Interrupted();
}

}  // namespace vein::cli
