#include "core/roi.h"

namespace vein {

Quad roi_between(Point proximal_joint, Point distal_joint, const std::vector<Point>& edges) {
  const Point centre = mix(proximal_joint, distal_joint, 0.5F);
  const float distance = length(distal_joint - proximal_joint);
  const Point along = (distal_joint - proximal_joint) * (1.0F / distance);
  const Point across{-along.y, along.x};
  const float half_length = 0.5F * kRoiSpan * distance;

  float top = -half_length;
  float bottom = half_length;
  for (const Point& edge : edges) {
    if (std::abs(dot(edge - centre, along)) > half_length) continue;
    const float offset = dot(edge - centre, across);
    if (offset < 0) top = std::max(top, offset);
    if (offset >= 0) bottom = std::min(bottom, offset);
  }
  const Point start = centre - along * half_length;
  const Point end = centre + along * half_length;
  return {start + across * top, end + across * top, end + across * bottom, start + across * bottom};
}

Quad misaligned(const Quad& roi, double amount, Random random, Operation& record) {
  // Joints are broad glows and edges are sharp, so a detector errs most along the finger.
  const auto along = static_cast<float>(record.note("along", random.normal(0.03 * amount)));
  const auto across = static_cast<float>(record.note("across", random.normal(0.025 * amount)));
  const double angle = record.note("angle", random.normal(1.0 * amount) + 0.0);
  const double scale = record.note("scale", std::exp(random.normal(0.025 * amount)));
  if (amount == 0) return roi;

  const Point centre = mix(roi[0], roi[2], 0.5F);
  const Affine error = Affine::scale(static_cast<float>(scale), centre)
                           .then(Affine::rotation(angle, centre))
                           .then(Affine::shift((roi[1] - roi[0]) * along + (roi[3] - roi[0]) * across));
  return {error(roi[0]), error(roi[1]), error(roi[2]), error(roi[3])};
}

}  // namespace vein
