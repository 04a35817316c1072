// Which finger each image shows. Every way of telling gives a Grouping.
#pragma once

#include <optional>

#include "dataset/folder_names.h"
#include "dataset/listing.h"

namespace vein::dataset {

struct Shot {
  std::string file;  // below the root
  std::string finger;
  Kind kind = Kind::frames;
  std::string order;    // sorts a finger's shots, before the file's name does
  std::string context;  // a finger that turns up in two contexts may be two fingers
};

struct Grouping {
  std::string layout;
  std::vector<Shot> shots;
  std::vector<std::string> left_out;  // images that do not fit the layout
  bool labelled = false;              // FingerVeinSyn-5M's layout, which is also ours
};

// The public set whose layout the images have, if there is one.
std::optional<Grouping> by_known_layout(const Listing& listing);

// A folder for each finger. It throws where the names suggest anything else.
Grouping by_folder(const Listing& listing);

// Each folder that holds images is a finger, whatever the names suggest.
Grouping by_trusted_folder(const Listing& listing);

Grouping by_file(const Listing& listing);

// A regular expression with the groups subject, hand and finger, which name the finger, and session and shot.
Grouping by_pattern(const Listing& listing, const std::string& expression);

// A CSV file with a row for each image.
Grouping by_list(const fs::path& list);

// Says what is unclear about the grouping, and what to pass.
[[noreturn]] void fail_as_ambiguous(const fs::path& root, const std::string& why);

}  // namespace vein::dataset
