// The images of a data set, numbered by finger and shot.
#pragma once

#include <map>

#include "base/property.h"
#include "dataset/record.h"
#include "dataset/tar.h"
#include "sample/sample.h"

namespace vein::dataset {

enum class Layout { automatic, folders, files };

struct CatalogueSettings {
  std::string location;
  Layout layout = Layout::automatic;
  std::string pattern;
  std::string list;
  std::string kinds;
  int first_identity = 0;
  int identities = 0;

  Properties properties() {
    return {
        {"location", &location, {}, "The data set's folder, or one image", Role::run},
        {"layout",
         Choice(&layout, {"auto", "folders", "files"}),
         {},
         "auto finds out; folders takes each folder for one finger, and files each image"},
        {"pattern",
         &pattern,
         {},
         "A regular expression for paths. Its groups subject, hand and finger name the finger; session and "
         "shot give the order"},
        {"list",
         &list,
         {},
         "A CSV file with the columns path and finger. Paths start from location, or else from the list's "
         "folder",
         Role::run},
        {"kinds",
         &kinds,
         {},
         "Which of frames, virtual, crops, dorsal, fakes and fingerprints to read, with commas between; by "
         "default one copy of each genuine image"},
        {"first-identity",
         &first_identity,
         {0, kLargestInt},
         "Leave out the fingers with lower numbers; they count from 0",
         Role::run},
        {"identities", &identities, {0, kLargestInt}, "Number of fingers to read; 0 reads all", Role::run},
    };
  }
};

struct Entry {
  Key key;
  std::string finger;
  std::string file;  // below the root
  bool crop = false;
  std::vector<TarMember> members;  // for a sample in a shard, whose picture `file` then names
};

struct Catalogue {
  fs::path root;
  fs::path set;      // that holds the manifest, if it is ours
  std::string name;  // for people: the folder, or the list
  std::string layout;
  std::string public_name;  // of a published set of real fingers
  bool labelled = false;
  std::vector<Entry> entries;                  // by identity, index and variant
  std::map<std::string, std::size_t> skipped;  // by reason
  std::vector<std::string> warnings;           // of what is left out, and may be missed
  std::vector<std::string> broken_links;
  std::size_t fingers = 0;

  // Keeps `count` fingers, or all for 0, from the number `first` on.
  void keep_range(std::int64_t first, std::size_t count);
  // The numbers of each finger's entries, less its virtual samples.
  std::vector<std::vector<std::size_t>> originals() const;
  // One line: the layout, the numbers of fingers and images, and what was skipped.
  std::string summary() const;
};

// Of all fingers, whatever range the settings name. Throws where there is no image or the grouping is
// unclear.
Catalogue make_catalogue(const CatalogueSettings& settings);

}  // namespace vein::dataset
