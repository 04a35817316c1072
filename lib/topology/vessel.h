#pragma once

#include <vector>

namespace vein::topology {

// The radius of the cylinder that vessels grow on, in finger lengths. It turns angles into distances.
constexpr float kGrowthRadius = 0.105F;

struct Node {
  float x;
  float angle;  // radians around the finger's axis; 0 faces the camera, and positive is towards larger y
  float diameter;
  float depth;

  friend Node operator+(const Node& a, const Node& b) {
    return {a.x + b.x, a.angle + b.angle, a.diameter + b.diameter, a.depth + b.depth};
  }
  friend Node operator*(const Node& a, float k) {
    return {a.x * k, a.angle * k, a.diameter * k, a.depth * k};
  }
};

using Vessel = std::vector<Node>;

}  // namespace vein::topology
