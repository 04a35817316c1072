#pragma once

#include "network/checkpoint.h"
#include "progress.h"

namespace vein::cli {

// Progress for a run that may go on from a checkpoint, which it then says.
class TrainingProgress {
 public:
  TrainingProgress(int steps, std::string checkpoint)
      : progress_(steps, "steps"), checkpoint_(std::move(checkpoint)) {}

  void show(int step, const std::string& note);

 private:
  Progress progress_;
  std::string checkpoint_;
  int resumed_at_ = -1;
};

// Runs a training of `model` that reports one loss. Throws `Interrupted` if Ctrl-C stops it.
void train_with_progress(int steps, const std::string& model,
                         const std::function<bool(const StepObserver&)>& train);

}  // namespace vein::cli
