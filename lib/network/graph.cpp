#include "network/graph.h"

#include <opencv2/imgproc.hpp>

#include "image/opencv.h"
#include "image/pixel_loop.h"

namespace vein {

std::map<std::string, std::vector<std::int64_t>> Graph::shapes() const {
  std::map<std::string, std::vector<std::int64_t>> all;
  run(InputChannels::kCount, [&all](const Layer2d& layer, int channels, const int* /*plus*/) {
    all[layer.name] = {layer.channels, channels, layer.kernel, layer.kernel};
    return layer.channels;
  });
  return all;
}

Plane InputChannels::of(PlaneView levels) {
  const SerialOpenCv serial;
  const Plane stops =
      make_image(levels.size(), [levels](int x, int y) { return log_two(levels(x, y) + kDarkOffset); });
  Plane around(levels.size());
  cv::blur(as_mat(stops.view()), as_mat(around.view()), {kAround, kAround}, {-1, -1}, cv::BORDER_REPLICATE);
  Plane channels({kCount * levels.width, levels.height});
  for_each_pixel(levels.all(),
                 [levels, stops = stops.view(), around = around.read(), out = channels.view()](int x, int y) {
                   const float contrast = kContrastGain * (stops(x, y) - around(x, y));
                   out(kCount * x, y) = levels(x, y) / kMidGrey - 1;
                   out(kCount * x + 1, y) = 0.5F * (stops(x, y) - kMidStops);
                   out(kCount * x + 2, y) = contrast / (1 + std::abs(contrast));
                 });
  return channels;
}

}  // namespace vein
