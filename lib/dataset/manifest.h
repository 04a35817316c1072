#pragma once

#include <nlohmann/json.hpp>

#include "core/sample.h"
#include "dataset/workspace.h"

namespace vein::dataset {

inline constexpr const char* kManifestFile = "manifest.json";

// What all samples of a data set share. It holds nothing about a run, so all runs write the same one.
struct Manifest {
  Origin origin = Origin::real;
  std::uint64_t seed = 0;
  Size size;
  int samples = 0;  // for each identity; 0 if not known
  nlohmann::json settings;
  std::int64_t epoch = 0;
  std::string pipeline;  // the elements that `settings` describes, in order

  nlohmann::json to_json() const;
};

// Throws, naming the differences, if `root` has a manifest other than this. Returns whether it has one.
bool check_manifest(const fs::path& root, const Manifest& manifest);

void write_manifest(const Workspace& workspace, const Manifest& manifest);

}  // namespace vein::dataset
