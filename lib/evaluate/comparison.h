// Comparing codes, with and without a search for the best shift. The middle of the probe is laid over the
// enrolled picture. That middle is 64 rows high, so that a column of one bit is one word.
#pragma once

#include <vector>

#include "evaluate/matchers.h"
#include "evaluate/scorer.h"

namespace vein::evaluate {

constexpr Size kMatchSize{240, 80};
constexpr int kSearchX = 24;
constexpr int kSearchY = 8;

class Probe {
 public:
  Probe() = default;
  Probe(const Matcher& matcher, GreyView roi);

 private:
  friend class Enrolled;

  std::vector<std::uint64_t> words_;
  int ones_ = 0;
};

class Enrolled {
 public:
  Enrolled(const Matcher& matcher, GreyView roi);

  // From 0 to 1, with the probe moved by (dx, dy).
  float similarity(const Probe& probe, int dx = 0, int dy = 0) const;
  // The best over every fourth shift in x and every second in y, and then over the shifts around that one.
  float best_similarity(const Probe& probe) const;

 private:
  const Matcher* matcher_;
  std::vector<std::vector<std::uint64_t>> words_;  // for each shift in y
  std::vector<std::vector<int>> ones_before_;      // the same, for each column
};

// `matcher` must outlive it.
Scorer scorer_of(const Matcher& matcher);

}  // namespace vein::evaluate
