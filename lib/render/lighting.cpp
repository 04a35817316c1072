#include "render/lighting.h"

namespace vein::render {

// The members are drawn in the order of their declaration, which the language fixes.
Lighting::Lighting(const topology::Anatomy& anatomy, Random random)
    : exposure_(random.between(-1.75F, -0.7F)),
      lamp_(random.between(0.4F, 0.6F)),
      slope_(random.normal(0.5)),
      falloff_(random.between(0.0F, 2.2F)),
      tilt_(random.normal(0.12)),
      upper_rim_(random.between(0.0F, 2.0F)),
      lower_rim_(random.between(0.0F, 2.0F)),
      per_rim_width_(1.0F / random.between(0.1F, 0.4F)),
      mottle_depth_(random.between(0.02F, 0.13F)),
      proximal_(draw_patch(random.at("proximal"), random.between(0.65F, 1.4F), anatomy.proximal.at, 0.065F,
                           0.075F)),
      distal_(draw_patch(random.at("distal"), random.between(0.45F, 1.1F), anatomy.distal.at, 0.034F, 0.07F)),
      near_bone_(draw_patch(random.at("near"), random.between(-0.45F, 0.0F), 0.45F * anatomy.proximal.at,
                            0.09F, 0.07F)),
      middle_bone_(draw_patch(random.at("middle"), random.between(-0.65F, 0.0F),
                              mix(anatomy.proximal.at, anatomy.distal.at, 0.68F), 0.07F, 0.05F)),
      mottle_(random.at("mottle")) {}

Lighting::Patch Lighting::draw_patch(Random random, float stops, float along, float rootward, float tipward) {
  return {stops,
          along + random.normal(0.006),
          random.normal(0.18),
          1.0F / (rootward * random.between(0.7F, 1.4F)),
          1.0F / (tipward * random.between(0.7F, 1.4F)),
          1.0F / random.between(0.45F, 0.8F),
          random.between(0.0F, 0.4F),
          random.normal(0.008),
          random.normal(0.018)};
}

}  // namespace vein::render
