// The matchers and recognisers that a user names.
#pragma once

#include "evaluate/study.h"
#include "recognise/model.h"
#include "roi_source.h"

namespace vein::cli {

// A classical matcher, or a recogniser with its model.
struct Judge {
  evaluate::Scorer scorer;
  std::optional<recognise::Model> model;
};

// A recogniser is a file or "default". In results the first is called "recogniser", the second
// "recogniser-2".
std::vector<Judge> judges_named(const std::vector<std::string>& names, capture::Normalisation normalise);

// A set's ROIs at one size, with the pairs to compare.
struct TestSet {
  evaluate::Study study;
  std::vector<std::vector<recognise::Trace>> traces;  // of each finger
  std::vector<std::string> notes;
  std::string name;

  // Throws if the recogniser called `model` has seen any of these fingers.
  void admit(const recognise::Seen& seen, const std::string& model);
};

// Takes an even share of a large set's images.
TestSet read_test_set(const RoiSource& source, const dataset::Reader& set, Size size, bool with_virtual);

}  // namespace vein::cli
