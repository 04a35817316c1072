#include "topology/raster.h"

#include "core/grid.h"
#include "core/pixel_loop.h"

namespace vein::topology {
namespace {

// Lowers `outside` to the squared distance beyond a piece of vessel, which is negative within it.
struct Capsule {
  PlaneView outside;
  Point from, way;
  float per_length_squared, from_radius, to_radius;

  VEIN_HOST_DEVICE float operator()(int x, int y) const {
    const Point p = Point{static_cast<float>(x), static_cast<float>(y)} - from;
    const float t = limit(dot(p, way) * per_length_squared, 0.0F, 1.0F);
    const Point off = p - way * t;
    return lesser(outside(x, y), dot(off, off) - square(mix(from_radius, to_radius, t)));
  }
};

struct Layers {
  Anatomy anatomy;
  Upsampled::Reader along, inside;
  PlaneView outside_veins;

  VEIN_HOST_DEVICE std::uint8_t operator()(int x, int y) const {
    const int joint = anatomy.beyond_joints(along(x, y)) < 0 ? kJoint : 0;
    const int vein = outside_veins(x, y) < 0 ? kVein : 0;
    return static_cast<std::uint8_t>((kFinger | joint | vein) & (inside(x, y) > 0 ? 0xff : 0));
  }
};

void draw_piece(Plane& outside, const StrokePoint& from, const StrokePoint& to) {
  const float radius = std::max(from.radius, to.radius);
  // Any thinner, and a line breaks into dots.
  if (radius < 0.6F) return;
  const Point way = to.at - from.at;
  const Point reach{0.5F * std::abs(way.x) + radius, 0.5F * std::abs(way.y) + radius};
  fill(outside.view(), vector_area(mix(from.at, to.at, 0.5F), reach, outside.size()),
       Capsule{outside.view(), from.at, way, 1.0F / std::max(dot(way, way), 1e-6F), from.radius, to.radius});
}

}  // namespace

Grey rasterise(const Anatomy& anatomy, const Surface& surface, const std::vector<Stroke>& strokes,
               Size size) {
  Plane outside_veins(size, 1.0F);
  for (const Stroke& stroke : strokes) {
    for (std::size_t i = 1; i < stroke.size(); ++i) draw_piece(outside_veins, stroke[i - 1], stroke[i]);
  }
  const Upsampled along(surface.along.view(), surface.cell, size.width);
  const Upsampled inside(surface.inside.view(), surface.cell, size.width);
  return make_image(size, Layers{anatomy, along.reader(), inside.reader(), outside_veins.view()});
}

}  // namespace vein::topology
