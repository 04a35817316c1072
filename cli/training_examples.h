// The examples that a recogniser is trained on, from a pipeline.
#pragma once

#include "experiment/pretrainers.h"
#include "synthesis.h"

namespace vein::cli {

// As a recogniser of this kind is pretrained, where the user has not chosen.
Synthesis for_training(Synthesis own, recognise::Depth depth);

// What the renderers in a pipeline have seen.
capture::TrainingHistory seen_by_renderers(const Pipeline& pipeline);

// Plays a pipeline that ends in veinroi and a fakesink into `examples`. `expected` is for the progress, or 0.
// In the midst of a training it shows none, and leaves Ctrl-C to that.
void collect(Pipeline& pipeline, std::int64_t expected, recognise::Examples& examples,
             bool in_training = false);

// Fingers of the reserved seed, which no user's set holds.
recognise::Examples synthetic_examples(const Synthesis& synthesis, experiment::SyntheticCounts counts,
                                       const recognise::Examples& empty,
                                       const recognise::TrainingSettings& training, int threads);

}  // namespace vein::cli
