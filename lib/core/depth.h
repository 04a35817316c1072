// Cameras put 8 to 16 bits into 16-bit pixels, and seldom say how many.
#pragma once

#include "core/pixel_loop.h"

namespace vein {

using DeepView = View<const std::uint16_t>;

// The fewest of 8, 10, 12, 14 and 16 bits that hold every pixel.
inline int bits_used(DeepView pixels) {
  unsigned all = 0;
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; ++x) all |= pixels(x, y);
  }
  return std::max((static_cast<int>(std::bit_width(all)) + 1) / 2 * 2, 8);
}

// Levels from `black` to `white` as 0 to 255.
template <class T>
Grey stretched(View<const T> pixels, float black, float white) {
  return make_image(pixels.size(), [pixels, black, gain = 255 / (white - black)](int x, int y) {
    return to_grey((static_cast<float>(pixels(x, y)) - black) * gain);
  });
}

inline Grey to_eight_bits(DeepView pixels, int bits) {
  return stretched(pixels, 0, std::ldexp(1.0F, bits) - 1);
}

}  // namespace vein
