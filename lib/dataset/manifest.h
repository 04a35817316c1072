#pragma once

#include <nlohmann/json.hpp>

#include "core/sample.h"
#include "dataset/store.h"

namespace vein::dataset {

inline constexpr const char* kManifestFile = "manifest.json";
inline constexpr const char* kContactSheetFile = "contact_sheet.png";

// What all samples of a data set share. It holds nothing about a run, so all runs write the same one.
struct Manifest {
  Origin origin = Origin::real;
  std::uint64_t seed = 0;
  Size size;
  Census census;
  nlohmann::json settings;
  std::int64_t epoch = 0;
  std::string pipeline;  // the elements that `settings` describes, in order

  bool appends = false;  // whether the samples come from a camera, and cannot be made again

  // Of samples from several streams. Any of those may be real, so the set is guarded as a real one is.
  bool mixed = false;

  nlohmann::json to_json() const;
};

// Whether `root` is a data set of ours. Throws if it has a manifest that we cannot read.
bool has_manifest(const fs::path& root);

// Of the veintopologysrc that made a set; null if none did, or `root` is empty.
nlohmann::json source_settings(const fs::path& root);

// Throws, naming the differences, if `root` has a manifest other than this. Returns whether it has one.
bool check_manifest(const fs::path& root, const Manifest& manifest);

// The same for an enrolment, as far as the settings alone tell, so that it fails before the first finger
// comes.
void check_enrolment(const fs::path& root, const nlohmann::json& settings);

void write_manifest(const Workspace& workspace, const Manifest& manifest);

}  // namespace vein::dataset
