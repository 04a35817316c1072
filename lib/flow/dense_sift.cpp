#include "flow/dense_sift.h"

#include "core/lanes.h"

namespace vein::flow {
namespace {

// The centres of a pixel's cells lie from this far before it.
constexpr int kFirstCell = -(kCells - 1) * kCell / 2;
// How far beyond the picture gradients are needed. There the picture's border repeats.
constexpr int kMargin = kFirstCell + (kCells - 1) * kCell + kCell - 1;

using Bands = Image<std::int16_t>;  // kOrientations values for each pixel

// The positive part of the gradient along each of eight directions. 181/256 is the root of a half.
Bands orientations(GreyView picture) {
  const Size padded{picture.width + 2 * kMargin, picture.height + 2 * kMargin};
  Bands bands({padded.width * kOrientations, padded.height});
  const auto level = [picture](int x, int y) -> int {
    return picture(limit(x - kMargin, 0, picture.width - 1), limit(y - kMargin, 0, picture.height - 1));
  };
  for (int y = 0; y < padded.height; ++y) {
    for (int x = 0; x < padded.width; ++x) {
      const int dx = level(x + 1, y) - level(x - 1, y);
      const int dy = level(x, y + 1) - level(x, y - 1);
      const std::array<int, kOrientations / 2> along{dx, (dx + dy) * 181 / 256, dy, (dy - dx) * 181 / 256};
      std::int16_t* const out = &bands(x * kOrientations, y);
      for (std::size_t k = 0; k < along.size(); ++k) {
        out[k] = static_cast<std::int16_t>(greater(along[k], 0));
        out[k + along.size()] = static_cast<std::int16_t>(greater(-along[k], 0));
      }
    }
  }
  return bands;
}

// Pools a cell with the weights 1 2 3 2 1, at steps of (dx, dy) values. The result starts two steps later.
Bands pooled(const Bands& bands, int dx, int dy) {
  static_assert(kCell == 3);
  return make_image({bands.width() - 4 * dx, bands.height() - 4 * dy},
                    [in = bands.view(), dx, dy](int x, int y) {
                      const auto at = [&](int step) { return in(x + step * dx, y + step * dy); };
                      return static_cast<std::int16_t>(at(0) + at(4) + 2 * (at(1) + at(3)) + 3 * at(2));
                    });
}

}  // namespace

SiftImage::SiftImage(GreyView picture) : SiftImage(picture.size()) {
  const Bands cells = pooled(pooled(orientations(picture), kOrientations, 0), 0, 1);
  constexpr int kStart = kMargin - (kCell - 1) + kFirstCell;
  with_vectors([&](auto) {
    for (int y = 0; y < picture.height; ++y) {
      for (int x = 0; x < picture.width; ++x) {
        std::array<std::int16_t, kDescriptorBytes> values;
        for (std::size_t cell = 0; cell < values.size() / kOrientations; ++cell) {
          const int column = x + kStart + static_cast<int>(cell % kCells) * kCell;
          const int row = y + kStart + static_cast<int>(cell / kCells) * kCell;
          std::memcpy(&values[cell * kOrientations], &cells(column * kOrientations, row),
                      kOrientations * sizeof(std::int16_t));
        }
        std::int64_t energy = 0;
        for (const std::int16_t value : values) energy += static_cast<std::int64_t>(value * value);
        const float scale = 255 / std::sqrt(static_cast<float>(energy) + kFlatEnergy);
        std::ranges::transform(values, &bytes_(x * kDescriptorBytes, y), [scale](std::int16_t value) {
          return static_cast<std::uint8_t>(static_cast<int>(static_cast<float>(value) * scale));
        });
      }
    }
  });
}

SiftImage SiftImage::halved() const {
  const Size whole = size();
  SiftImage half(Size{(whole.width + 1) / 2, (whole.height + 1) / 2});
  with_vectors([&](auto) {
    for (int y = 0; y < half.size().height; ++y) {
      for (int x = 0; x < half.size().width; ++x) {
        const int right = lesser(2 * x + 1, whole.width - 1);
        const int below = lesser(2 * y + 1, whole.height - 1);
        const std::array in{at(2 * x, 2 * y), at(right, 2 * y), at(2 * x, below), at(right, below)};
        std::array<std::uint8_t, kDescriptorBytes> mean;
        for (int i = 0; i < kDescriptorBytes; ++i)
          mean[i] = (in[0][i] + in[1][i] + in[2][i] + in[3][i] + 2) / 4;
        std::ranges::copy(mean, &half.bytes_(x * kDescriptorBytes, y));
      }
    }
  });
  return half;
}

}  // namespace vein::flow
