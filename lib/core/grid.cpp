#include "core/grid.h"

#include "core/pixel_loop.h"

namespace vein {
namespace {

struct Stretch {
  PlaneView grid;
  float per_pixel;

  VEIN_HOST_DEVICE float operator()(int x, int y) const {
    const float node = greater((static_cast<float>(x) + 0.5F) * per_pixel - 0.5F, 0.0F);
    const int left = static_cast<int>(node);
    return mix(grid.gather(left, y), grid.gather(lesser(left + 1, grid.width - 1), y),
               node - static_cast<float>(left));
  }
};

// Adds a share of one pixel in every cell; a step of 1 leaves that direction alone.
struct AddShare {
  PlaneView sum;
  PlaneView source;
  int step_x, step_y, offset_x, offset_y;
  float share;

  VEIN_HOST_DEVICE float operator()(int x, int y) const {
    return sum(x, y) + share * source.gather(lesser(x * step_x + offset_x, source.width - 1),
                                             lesser(y * step_y + offset_y, source.height - 1));
  }
};

}  // namespace

Plane cell_means(PlaneView frame, int cell) {
  const float share = 1.0F / static_cast<float>(cell);
  Plane means(grid_size(frame.size(), cell), 0.0F);
  Plane rows({frame.width, means.height()}, 0.0F);
  for (int i = 0; i < cell; ++i) {
    fill(rows.view(), rows.view().all(), AddShare{rows.view(), frame, 1, cell, 0, i, share});
  }
  for (int i = 0; i < cell; ++i) {
    fill(means.view(), means.view().all(), AddShare{means.view(), rows.view(), cell, 1, i, 0, share});
  }
  return means;
}

Upsampled::Upsampled(PlaneView grid, int cell, int frame_width)
    : per_pixel_(1.0F / static_cast<float>(cell)),
      rows_(make_image({frame_width, grid.height}, Stretch{grid, per_pixel_})) {}

}  // namespace vein
