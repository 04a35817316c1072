#include "topology/finger.h"

#include "topology/posed_finger.h"
#include "topology/turtle.h"

namespace vein::topology {

Finger grow(const Growth& growth, const Key& key) {
  const Random random = identity_random(key);
  const Anatomy anatomy = Anatomy::draw(random.at("anatomy"));
  const Derivation derivation = derive(growth, anatomy.length, random.at("derivation"));
  return {anatomy, interpret(derivation.word, growth, anatomy.length, random.at("turtle"))};
}

Affine Camera::placement(const Anatomy& anatomy, Size size) const {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const bool whole = framing == Framing::whole;
  // A frame too low for the finger's width crops it, rather than show more of the hand than has veins.
  const float pixels = whole ? std::clamp(2.6F * height, 0.8F * width, 0.96F * width) : width / 0.68F;
  const Point middle = whole ? Point{0.515F, 0} : anatomy.landmarks().centre();
  return Affine::shift(middle * -1.0F)
      .then(Affine::scale(pixels * static_cast<float>(zoom)))
      .then(Affine::shift(size.centre()));
}

Frame show(std::shared_ptr<const Finger> finger, const Camera& camera, const Key& key, Size size) {
  const Warp placement(camera.placement(finger->anatomy, size));
  Sample sample;
  sample.key = key;
  sample.origin = Origin::synthetic;
  return draw_frame(std::move(sample), std::make_shared<PosedFinger>(std::move(finger), placement, 0.0),
                    size);
}

}  // namespace vein::topology
