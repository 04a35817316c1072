#pragma once

#include <functional>

#include "base/file.h"
#include "base/property.h"
#include "dataset/image_file.h"
#include "sample/sample.h"

namespace vein::dataset {

// One kind of file that a sample can have.
struct Part {
  const char* folder;
  const char* extension;
  const char* member;  // its ending in a WebDataset shard
  std::uintmax_t most_bytes = kLargestImageFile;
};

inline constexpr Part kPicture{"raw_images", "png", "png"};
inline constexpr Part kAnnotation{"annotations", "xml", "xml", std::uintmax_t{1} << 20U};
inline constexpr Part kShapeMask{"shape_masks", "png", "shape.png"};
inline constexpr Part kPatternMask{"pattern_masks", "png", "pattern.png"};
inline constexpr Part kJointMask{"joint_masks", "png", "joint.png"};
inline constexpr Part kRoiImage{"roi_images", "png", "roi.png"};
inline constexpr Part kHiddenMask{"hidden_masks", "png", "hidden.png"};
inline constexpr Part kVesselGraph{"vessel_graphs", "json", "vessels.json"};
inline constexpr std::array kParts{kPicture,   kAnnotation, kShapeMask,  kPatternMask,
                                   kJointMask, kRoiImage,   kHiddenMask, kVesselGraph};

inline fs::path path_of(const fs::path& root, const Part& part, const Key& key) {
  return root / part.folder / key.identity_name() / (key.name() + "." + part.extension);
}

struct RoiSettings {
  int width = 300;
  int height = 100;
  double misalignment = 1.0;

  Properties properties() {
    return {
        {"roi-width", &width, {8, 4096}, "Width of the ROI images, in pixels"},
        {"roi-height", &height, {8, 4096}, "Height of the ROI images, in pixels"},
        {"roi-misalignment",
         &misalignment,
         {0, 10},
         "Size of the random error with which ROI images are cut, as the finder's would be; 0 cuts them "
         "exactly"},
    };
  }
};

// A sample's files.
struct Record {
  struct File {
    Part part;
    std::string bytes;
  };

  Key key;
  std::vector<File> files;
  std::optional<std::int64_t> turn;  // in a mixed stream
  std::function<void()> on_disk;     // for a camera's frame: called, on any thread, once it is safe there
};

// The parts that only some sets have. A sample with no grown finger gets a blank mask and an empty graph.
struct ExtraParts {
  bool hidden = false;
  bool vessels = false;
};

Record encode(const Frame& frame, const RoiSettings& roi, ExtraParts extra = {});

// Makes the ROI image of a frame whose labels give none. It is empty for a set that has no ROI images.
using FillIn = std::function<Grey(const Frame&, Size)>;

// Gives a record the files that any other of its set has, as readers of shards demand. Masks that are not
// known are blank.
void even_out(Record& record, const Frame& frame, const RoiSettings& roi, const FillIn& fill_in);

}  // namespace vein::dataset
