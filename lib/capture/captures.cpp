#include "capture/captures.h"

#include "core/error.h"
#include "core/resample.h"
#include "dataset/reader.h"

namespace vein::capture {
namespace {

// Larger captures are shrunk: fingers are learnt at about 150 pixels wide. Picking pixels keeps their grain.
Grey shrunk(Grey picture) {
  constexpr float kLargestKeptSide = 1024;
  const float factor = kLargestKeptSide / static_cast<float>(std::max(picture.width(), picture.height()));
  if (factor >= 1) return picture;
  const auto side = [factor](int pixels) {
    return std::max(static_cast<int>(static_cast<float>(pixels) * factor), 1);
  };
  return resample_nearest(picture, Warp(Affine::scale(factor)),
                          {side(picture.width()), side(picture.height())});
}

}  // namespace

Captures read_captures(const fs::path& folder, std::size_t most) {
  const dataset::Reader reader({{.location = folder, .layout = dataset::Layout::files}});
  Captures captures{.images = reader.size()};
  for (std::size_t i = 0, count = std::min(most, reader.size()); i < count; ++i) {
    const std::size_t number = i * reader.size() / count;
    const fs::path path = folder / reader.catalogue().entries[number].file;
    try {
      if (auto finger = find_finger(shrunk(reader.read(number).picture), Tip::narrower)) {
        captures.fingers.push_back(std::move(*finger));
      } else {
        captures.without_finger.push_back(path);
      }
    } catch (const Error&) {
      captures.unreadable.push_back(path);
    }
  }
  if (captures.fingers.empty()) {
    throw Error(Error::Kind::input,
                "found no finger in {}: of its images, {} cannot be read and {} show no finger. Give whole "
                "captures in which both edges of the finger are in view, not ROIs",
                folder.string(), captures.unreadable.size(), captures.without_finger.size());
  }
  return captures;
}

}  // namespace vein::capture
