// The synthetic data that a protocol compares.
#pragma once

#include "roi_source.h"
#include "synthesis.h"
#include "workshop.h"

namespace vein::cli {

struct PretrainerMaker {
  Synthesis synthesis;
  Pretraining counts;
  recognise::Examples empty;
  RoiSource source;

  Pretrainer plain() const;
  // "paper" for that preset, or a folder of anyone's synthetic images.
  Pretrainer rival(const std::string& name) const;
  // Each size is as "1000x10". With none, a hundredth and a tenth of the identities, a fifth and a half of
  // the samples, and all.
  std::vector<Pretrainer> sweep(const std::vector<std::string>& sizes) const;
  // All operators, none, each alone, and all without one of the other sources of variation.
  std::vector<Pretrainer> ablation() const;
};

// A whole number above 0. `option` is for the message.
int count_in(std::string_view text, const char* option);

}  // namespace vein::cli
