#include "capture/extraction.h"

#include "base/error.h"
#include "capture/outside.h"
#include "image/opencv.h"
#include "image/resample.h"
#include "sample/roi.h"

namespace vein::capture {
namespace {

// Cuts along `corners`, and records them. Labels follow.
Frame cut_along(Frame frame, const Quad& corners, Size size, Operation record, const Executor& on) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    record.note(fmt::format("x{}", i), corners.at(i).x);
    record.note(fmt::format("y{}", i), corners.at(i).y);
  }
  Sample& sample = frame.sample;
  Extraction extraction = sample.extraction.value_or(Extraction());
  // It guards against testing on training captures, which is not worth a trip from a GPU for a grown finger.
  if (!frame.undrawn() && (frame.picture.device() == nullptr || sample.origin == Origin::real))
    record.note("source_crc32", extraction.source_checksum.emplace(source_checksum(frame, on)));
  sample.extraction = extraction;
  sample.history.push_back(std::move(record));
  const Affine to_cut = into_cut(corners, size);
  const std::shared_ptr<const DeferredPicture> deferred = std::exchange(sample.deferred, nullptr);
  sample.follow(Warp(to_cut), size);
  if (!deferred) return {cut(frame.picture, corners, size, on), std::move(sample)};
  sample.labels.emplace(std::shared_ptr(sample.labels.value().scene()), size);
  return {deferred->draw({size, to_cut}, on), std::move(sample)};
}

// The corners of a whole picture, in the order that turns it as a finger in it would be.
Quad whole(Size size, Tip tip) {
  const Point end = size.centre() * 2 + Point{0.5F, 0.5F};
  Quad corners{Point{-0.5F, -0.5F}, {end.x, -0.5F}, end, {-0.5F, end.y}};
  std::ranges::rotate(corners,
                      corners.begin() + ((size.height > size.width ? 3 : 0) + (reversed(tip) ? 2 : 0)) % 4);
  return corners;
}

// It stays on the host, where the finder had the frame.
Extracted find_and_cut(const ExtractionSettings& settings, const Finder& finder, Frame frame, Size size,
                       const Executor& on) {
  on.commit();
  frame = to_device(std::move(frame));
  const Detection* const finger = finder.search(frame).sure_finger();
  Extracted extracted{.search = frame.sample.search};
  if (finger == nullptr) return extracted;
  const Quad corners = roi_about(towards_tip(*finger, settings.tip));
  const Grey outside = outside_of(*finger, frame.size(), into_cut(corners, size), size);
  Frame& roi = extracted.roi = cut_along(std::move(frame), corners, size, {"roi"}, kHost);
  Operation& record = roi.sample.history.back();
  record.note("confidence", finger->confidence);
  record.note("in_place", finger->in_place);
  record.note("outside", mark_outside(roi.picture, outside));
  roi.sample.extraction.value().marked = true;
  return extracted;
}

void normalise(Frame& roi, Normalisation how, const Executor& on) {
  if (roi.sample.extraction.value().marked) {
    on.commit();
    roi = to_device(std::move(roi));
    const Grey outside = outside_of(roi.picture);
    roi.picture = normalised_inside(std::move(roi.picture), outside, how);
  } else {
    roi.picture = normalised(std::move(roi.picture), how, on);
  }
  roi.sample.history.push_back({"normalise", {{"flatten", how == Normalisation::flatten}}, false});
}

Extracted locate_and_cut(const ExtractionSettings& settings, const Finder& finder, Frame frame, Size size,
                         const Executor& on) {
  const Sample& sample = frame.sample;
  const Size from = frame.size();
  Operation record{"roi"};
  const bool ours = sample.extraction.has_value();
  if (ours || sample.content == Content::roi || settings.input == Input::rois) {
    if (ours && from == size) return Extracted{std::move(frame)};
    return Extracted{
        cut_along(std::move(frame), whole(from, ours ? Tip::right : settings.tip), size, record, on)};
  }
  if (sample.labels) {
    if (!shows_roi(*sample.labels)) return {};
    const Quad corners =
        roi_as_found(frame, settings.misalignment, {settings.ranges, roi_values()}, record, on);
    return Extracted{cut_along(std::move(frame), corners, size, record, on)};
  }
  return find_and_cut(settings, finder, std::move(frame), size, on);
}

}  // namespace

bool says_where_its_roi_is(const Sample& sample) { return sample.labels || sample.content == Content::roi; }

Extracted extract_roi(const ExtractionSettings& settings, const Finder& finder, Frame frame, Size size,
                      const Executor& on) {
  const SerialOpenCv serial;
  if (frame.sample.content == Content::maps) {
    throw Error(Error::Kind::input, "this frame is a vein map, not an image: put raganrender before veinroi");
  }
  if (frame.sample.key.variant != 0 && frame.sample.content != Content::roi) {
    throw Error(Error::Kind::input,
                "finding the ROI of a virtual sample would undo its displacement: put veinroi before "
                "siftflowaugment");
  }
  Extracted extracted = locate_and_cut(settings, finder, std::move(frame), size, on);
  if (!extracted.found()) return extracted;
  Frame& roi = extracted.roi;
  roi.sample.content = Content::roi;
  if (settings.normalise != Normalisation::none &&
      !std::exchange(roi.sample.extraction.value().normalised, true))
    normalise(roi, settings.normalise, on);
  return extracted;
}

}  // namespace vein::capture
