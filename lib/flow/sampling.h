// SVSG section 3.2.2: from all key displacements to a few.
#pragma once

#include "flow/variations.h"

namespace vein::flow {

// Without those shorter than 3 px, and those beyond the limits or, with no limits, single ones more than 5 px
// outside the rest.
Counts without_interference(const Counts& counts, const Learnt& learnt);

// The paper's thinning by X, outwards from 3 px by `steps`, of which the last repeats. Each survivor keeps
// its Y. The nearest to X = 0 come first.
std::vector<Displacement> thin_by_x(const Learnt& learnt, const std::vector<int>& steps);

// Up to `count` displacements: by the paper's steps of 4, 5 and 6, or those that with the original leave the
// learnt ones nearest, in X and Y.
std::vector<Displacement> sample(const Learnt& learnt, Sampling sampling, int count);

// With its displacements chosen afresh, if `sampling` is given or `count` is not 0.
Variations resampled(Variations variations, std::optional<Sampling> sampling, int count);

// What `sample` gives, as a variation matrix. Throws if there is no displacement to choose.
Variations choose_variations(Learnt learnt, Sampling sampling, int count);

}  // namespace vein::flow
