#include "dataset/listing.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "dataset/image_file.h"
#include "dataset/text.h"

namespace vein::dataset {
namespace {

constexpr std::size_t kMostImages = 20'000'000;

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
    if (listing.images.size() > kMostImages) {
      throw Error(Error::Kind::input, "{} holds over {} images: read it in parts", listing.root.string(),
                  kMostImages);
    }
  }
}

}  // namespace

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

Folders read_folders(const std::string& path) {
  static const std::vector<std::pair<Kind, Pattern>> kinds{
      {Kind::crops, Pattern(R"((^|[ _-])(rois?|crops?|cropped|extractedvein)($|[ _-]))")},
      {Kind::fakes, Pattern(R"(^(spoof(s|ed)?|fakes?|attacks?)$)")},
      {Kind::fingerprints, Pattern(R"(^finger[ _-]?prints?$)")}};
  static const Pattern neutral(
      R"(^(real|genuine|full|raw|finger[ _-]?veins?|((raw|captured)[ _-])?(images?|data)|)"
      R"(((\d+(st|nd|rd|th)|first|second)[ _-]?)?(session|visit|day)[ _-]?\d*)$)");
  static const Pattern split(R"(^(train(ing)?|dev|val(idation)?|test(ing)?|gallery|probes?)$)");

  const fs::path parent = fs::path(path).parent_path();

  Folders folders;
  for (const fs::path& part : parent) {
    const auto kind = std::ranges::find_if(kinds, [&](const auto& one) { return one.second.finds(part); });
    if (kind != kinds.end()) {
      folders.kind = std::max(folders.kind, kind->first);
    } else if (split.finds(part)) {
      folders.split = part;
    } else if (!neutral.finds(part)) {
      folders.naming.push_back(part);
    }
  }
  return folders;
}

}  // namespace vein::dataset
