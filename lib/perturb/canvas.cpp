#include "perturb/canvas.h"

#include "core/pixel_loop.h"

namespace vein::perturb {

Canvas::Canvas(const Frame& frame)
    : levels(make_image(frame.picture.size(), [grey = frame.picture.view()](
                                                  int x, int y) { return static_cast<float>(grey(x, y)); })),
      labels_(frame.sample.labels ? &*frame.sample.labels : nullptr) {
  const Point last = levels.size().centre() * 2.0F;
  region_ = labels_ != nullptr ? labels_->roi() : Quad{Point{}, {last.x, 0}, last, {0, last.y}};
}

float Canvas::mean_level() const {
  constexpr int kEvery = 4;
  const GreyView maps = labels_ != nullptr ? labels_->maps().view() : GreyView{};
  double sum = 0;
  int count = 0;
  for (int y = 0; y < levels.height(); y += kEvery) {
    for (int x = 0; x < levels.width(); x += kEvery) {
      if (maps.data != nullptr && (maps(x, y) & kFinger) == 0) continue;
      sum += levels(x, y);
      ++count;
    }
  }
  return static_cast<float>(sum / std::max(count, 1));
}

}  // namespace vein::perturb
