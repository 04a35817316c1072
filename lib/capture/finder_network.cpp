#include "capture/finder_network.h"

#include <opencv2/imgproc.hpp>

#include "image/opencv.h"
#include "image/resample.h"

namespace vein::capture {
namespace {

// A U-Net. Each name ends in how many times its layer is smaller than the view.
constexpr auto kFinderLayers = std::to_array<Layer2d>({
    {.name = "down2", .channels = 16, .stride = 2},
    {.name = "left2", .channels = 16},
    {.name = "down4", .channels = 32, .stride = 2},
    {.name = "left4", .channels = 32, .plus = "down4"},
    {.name = "down8", .channels = 48, .stride = 2},
    {.name = "left8", .channels = 48, .plus = "down8"},
    {.name = "down16", .channels = 64, .stride = 2},
    {.name = "near16", .channels = 64, .plus = "down16"},
    {.name = "far16", .channels = 64, .dilation = 2, .plus = "near16"},
    {.name = "context", .channels = 64, .kernel = 1, .pooled = true},
    {.name = "verdicts", .channels = kFinderVerdicts, .kernel = 1, .rectified = false},
    {.name = "whole16", .channels = 64, .kernel = 1, .plus = "far16", .from = "context"},
    {.name = "up8", .channels = 48, .kernel = 1, .enlarged = true, .plus = "left8"},
    {.name = "right8", .channels = 48, .plus = "up8"},
    {.name = "up4", .channels = 32, .kernel = 1, .enlarged = true, .plus = "left4"},
    {.name = "right4", .channels = 32},
    {.name = "up2", .channels = 16, .kernel = 1, .enlarged = true, .plus = "left2"},
    {.name = "right2", .channels = 16},
    {.name = "maps", .channels = kFinderMaps, .kernel = 1, .rectified = false},
});

}  // namespace

Graph finder_graph() { return {kViewSize, kFinderLayers}; }

Affine whole_view(Size frame) {
  const Point end = frame.centre() * 2 + Point{0.5F, 0.5F};
  Quad corners{Point{-0.5F, -0.5F}, {end.x, -0.5F}, end, {-0.5F, end.y}};
  if (frame.height > frame.width) std::ranges::rotate(corners, corners.begin() + 3);
  return into_cut(corners, kViewSize);
}

Affine close_view(const FingerAxis& axis) {
  const Point half{0.5F * kViewSize.width / kViewPixelsPerWidth.x,
                   0.5F * kViewSize.height / kViewPixelsPerWidth.y};
  return into_cut({axis.at(-half.x, -half.y), axis.at(half.x, -half.y), axis.at(half.x, half.y),
                   axis.at(-half.x, half.y)},
                  kViewSize);
}

// The frame is shrunk by a whole factor, sampled at twice the view's size, and shrunk again.
Plane view_of(GreyView frame, const Affine& to_view) {
  const SerialOpenCv serial;
  const Point stretch = to_view.stretch();
  const int factor = std::clamp(static_cast<int>(0.55F / std::min(stretch.x, stretch.y)), 1,
                                std::min(frame.width, frame.height));
  cv::Mat small = as_mat(frame.part({0, 0, frame.width / factor * factor, frame.height / factor * factor}));
  if (factor > 1) cv::resize(small, small, small.size() / factor, 0, 0, cv::INTER_AREA);
  const Point corner{-0.5F, -0.5F};
  const Affine to_fine =
      Affine::scale(static_cast<float>(factor), corner).then(to_view).then(Affine::scale(2, corner));
  cv::Mat fine;
  // A view that lies within the frame must not get a dark border from being enlarged.
  const auto within = [&, to_frame = to_view.inverse()](Point corner_of_view) {
    const Point offset = to_frame(corner_of_view) - frame.size().centre();
    return 2 * std::abs(offset.x) < static_cast<float>(frame.width) + 1 &&
           2 * std::abs(offset.y) < static_cast<float>(frame.height) + 1;
  };
  const Point last = kViewSize.centre() * 2;
  const bool inside = std::ranges::all_of(Quad{Point(), {last.x, 0}, last, {0, last.y}}, within);
  cv::warpAffine(small, fine, as_matrix(to_fine), {2 * kViewSize.width, 2 * kViewSize.height},
                 cv::INTER_LINEAR, inside ? cv::BORDER_REPLICATE : cv::BORDER_CONSTANT);
  Plane view(kViewSize);
  cv::resize(cv::Mat1f(fine), as_mat(view.view()), {kViewSize.width, kViewSize.height}, 0, 0, cv::INTER_AREA);
  return view;
}

}  // namespace vein::capture
