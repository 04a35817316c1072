// Smooth fields are computed on a grid of square cells, with one node at the centre of each.
#pragma once

#include "core/image.h"

namespace vein {

inline Size grid_size(Size frame, int cell) {
  return {(frame.width + cell - 1) / cell, (frame.height + cell - 1) / cell};
}

// From grid nodes to frame pixels.
inline Affine grid_to_frame(int cell) {
  const auto side = static_cast<float>(cell);
  return Affine::scale(side).then(Affine::shift({0.5F * (side - 1), 0.5F * (side - 1)}));
}

// The mean of each cell. Cells that overhang the frame repeat its last pixel.
Plane cell_means(PlaneView frame, int cell);

// A grid read at frame pixels, bilinearly. The rows are stretched beforehand, so that the rule that reads it
// needs two contiguous loads.
class Upsampled {
 public:
  struct Reader {
    PlaneView rows;
    float per_pixel;

    VEIN_HOST_DEVICE float operator()(int x, int y) const {
      const float node = greater((static_cast<float>(y) + 0.5F) * per_pixel - 0.5F, 0.0F);
      const int above = static_cast<int>(node);
      return mix(rows(x, above), rows(x, lesser(above + 1, rows.height - 1)),
                 node - static_cast<float>(above));
    }
  };

  Upsampled(PlaneView grid, int cell, int frame_width);

  Reader reader() const { return {rows_.view(), per_pixel_}; }

 private:
  float per_pixel_;
  Plane rows_;
};

}  // namespace vein
