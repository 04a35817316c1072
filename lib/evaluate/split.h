// How the protocols divide a real set into parts to train on and a part to test on.
#pragma once

#include "dataset/reader.h"

namespace vein::evaluate {

struct Split {
  std::vector<std::pair<std::string, dataset::Reader>> training;  // each with a name
  std::optional<dataset::Reader> test;
  bool by_image = false;
};

// The first half of the fingers, against the second.
Split open_set(const dataset::Reader& set);

// All the fingers, for tests on other sets.
Split whole_set(const dataset::Reader& set);

// The first few fingers of the first half, against the second half. With no counts, an eighth, a quarter, a
// half and all of them.
Split limited_fingers(const dataset::Reader& set, std::vector<int> counts);

// The first few images of each finger, against the images that no part has. With no counts, 1, 2 and 3.
Split few_shots(const dataset::Reader& set, std::vector<int> counts);

}  // namespace vein::evaluate
