#include "dataset/listing.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "dataset/image_file.h"

namespace vein::dataset {
namespace {

void walk(Listing& listing) {
  static const Pattern labels(R"(^(annotations|(\w+_)?masks|__MACOSX|@eaDir)$)");
  std::set<fs::path> entered{listing.root};
  fs::recursive_directory_iterator entry(listing.root, fs::directory_options::follow_directory_symlink);
  for (; entry != fs::end(entry); ++entry) {
    const std::string name = entry->path().filename();
    std::error_code dangling;
    if (entry->is_directory(dangling)) {
      const bool wanted = !name.starts_with('.') && !labels.finds(as_text(name));
      if (!wanted || !entered.insert(fs::canonical(*entry)).second) entry.disable_recursion_pending();
    } else if (name.starts_with('.') || !is_image(name)) {
      ++listing.other_files;
    } else {
      listing.images.push_back(entry->path().lexically_relative(listing.root));
    }
    check_count(listing.images.size(), listing.root);
  }
}

}  // namespace

void check_count(std::size_t images, const fs::path& set) {
  constexpr std::size_t kMostImages = 20'000'000;
  if (images > kMostImages)
    throw Error(Error::Kind::input, "{} holds over {} images: read it in parts", set.string(), kMostImages);
}

Listing list_images(const fs::path& location) try {
  Listing listing{fs::canonical(location)};
  if (fs::is_directory(listing.root)) {
    walk(listing);
  } else {
    if (is_image(listing.root)) listing.images.push_back(listing.root.filename());
    listing.root = listing.root.parent_path();
  }
  std::ranges::sort(listing.images);
  return listing;
} catch (const fs::filesystem_error& error) {
  throw Error(Error::Kind::read, "cannot read {}: {}",
              (error.path1().empty() ? location : error.path1()).string(), error.code().message());
}

}  // namespace vein::dataset
