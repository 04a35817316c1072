#include "core/resample.h"

#include <opencv2/imgproc.hpp>

#include "core/opencv.h"
#include "core/pixel_loop.h"

namespace vein {
namespace {

static_assert(std::endian::native == std::endian::little);

// The pixel at (x, y) in the low byte, then its right-hand neighbours. Processors gather words, not bytes.
VEIN_HOST_DEVICE std::int32_t word_at(GreyView image, int x, int y) {
  std::int32_t word = 0;
  __builtin_memcpy(&word, image.data + (y * image.stride + x), sizeof word);
  return word;
}

VEIN_HOST_DEVICE bool covers(GreyView image, Point p) {
  const float beyond_x = std::abs(p.x - 0.5F * static_cast<float>(image.width - 1)) - 0.5F * image.width;
  const float beyond_y = std::abs(p.y - 0.5F * static_cast<float>(image.height - 1)) - 0.5F * image.height;
  return greater(beyond_x, beyond_y) <= 0;
}

struct Bilinear {
  GreyView image;

  VEIN_HOST_DEVICE std::uint8_t operator()(Point p) const {
    const float x = limit(p.x, 0.0F, static_cast<float>(image.width - 1));
    const float y = limit(p.y, 0.0F, static_cast<float>(image.height - 1));
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const float across = x - static_cast<float>(left);
    const auto row = [&](int j) {
      const std::int32_t word = word_at(image, left, j);
      return mix(static_cast<float>(word & 0xff), static_cast<float>((word >> 8) & 0xff), across);
    };
    return to_grey(mix(row(top), row(lesser(top + 1, image.height - 1)), y - static_cast<float>(top)));
  }
};

struct Nearest {
  GreyView image;

  VEIN_HOST_DEVICE std::uint8_t operator()(Point p) const {
    const int x = static_cast<int>(limit(p.x + 0.5F, 0.0F, static_cast<float>(image.width - 1)));
    const int y = static_cast<int>(limit(p.y + 0.5F, 0.0F, static_cast<float>(image.height - 1)));
    return static_cast<std::uint8_t>(word_at(image, x, y) & (covers(image, p) ? 0xff : 0));
  }
};

struct Cut {
  Bilinear sample;
  Quad corners;
  Point per_pixel;

  VEIN_HOST_DEVICE std::uint8_t operator()(int x, int y) const {
    const float down = (static_cast<float>(y) + 0.5F) * per_pixel.y;
    const Point p = mix(mix(corners[0], corners[3], down), mix(corners[1], corners[2], down),
                        (static_cast<float>(x) + 0.5F) * per_pixel.x);
    return sample(p);
  }
};

template <class Sampler>
Grey sample_through(const Warp& warp, Size size, const Sampler& sample) {
  constexpr int kRows = 6;  // few enough for their places to stay in the first-level cache
  Grey out(size);
  for (int top = 0; top < size.height; top += kRows) {
    const Rect strip{0, top, size.width, std::min(top + kRows, size.height)};
    const Places places = warp.backward(strip);
    fill(out.view().part(strip), places.x.view().all(),
         [sample, xs = places.x.view(), ys = places.y.view()](int x, int y) {
           return sample(Point{xs(x, y), ys(x, y)});
         });
  }
  return out;
}

}  // namespace

Grey resample(const Grey& picture, const Warp& warp, Size size) {
  return sample_through(warp, size, Bilinear{picture.view()});
}

Grey resample_nearest(const Grey& labels, const Warp& warp, Size size) {
  return sample_through(warp, size, Nearest{labels.view()});
}

Grey cut(const Grey& picture, const Quad& corners, Size size) {
  const auto fine = [](Point side, int pixels) {
    return pixels * static_cast<int>(limit(length(side) / static_cast<float>(pixels) + 0.5F, 1.0F, 16.0F));
  };
  const Size sampled{fine(corners[1] - corners[0], size.width), fine(corners[3] - corners[0], size.height)};
  const Point per_pixel{1.0F / static_cast<float>(sampled.width), 1.0F / static_cast<float>(sampled.height)};
  Grey result = make_image(sampled, Cut{{picture.view()}, corners, per_pixel});
  return sampled == size ? std::move(result) : resized(result, size);
}

Affine into_cut(const Quad& corners, Size size) {
  const Point right = (corners[1] - corners[0]) * (1.0F / static_cast<float>(size.width));
  const Point down = (corners[3] - corners[0]) * (1.0F / static_cast<float>(size.height));
  const Point first = corners[0] + (right + down) * 0.5F;
  return Affine{right.x, down.x, first.x, right.y, down.y, first.y}.inverse();
}

Grey resized(const Grey& picture, Size size) {
  Grey result(size);
  const bool shrinks = size.width <= picture.width() && size.height <= picture.height();
  cv::resize(as_mat(picture.view()), as_mat(result.view()), {size.width, size.height}, 0, 0,
             shrinks ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

}  // namespace vein
