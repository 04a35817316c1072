// gst-launch-1.0 veintopologysrc identities=3 samples=1 ! pngenc ! multifilesink location=maps%d.png

#include "core/error.h"
#include "elements.h"
#include "support/source.h"
#include "topology/finger.h"

namespace vein::gst {
namespace {

class TopologySource final : public Source {
 public:
  struct Settings {
    int identities = 100;
    int first_identity = 0;
    int samples = 10;
    std::int64_t seed = 0;
    bool reserved = false;
    int epoch = 0;
    bool live = false;
    topology::Growth growth;
    topology::Camera camera;

    Properties properties() {
      const Properties own{
          {"identities", &identities, {1, kLargestInt}, "Number of fingers", Role::run},
          {"first-identity",
           &first_identity,
           {0, kLargestInt},
           "Number of the first finger; any range can be made alone",
           Role::run},
          {"samples", &samples, {1, 1e6}, "Samples of each finger"},
          {"seed", &seed, kSeedRange, "Another seed gives other fingers"},
          {"reserved", &reserved, {}, "Grow the fingers that models are trained on, which no seed gives"},
          {"epoch", &epoch, {0, kLargestInt}, "Another epoch gives new samples of the same fingers"},
          {"is-live",
           &live,
           {},
           "Keep to the frame rate like a camera, and drop frames when late",
           Role::run},
      };
      return own + growth.properties() + camera.properties();
    }
  };

  explicit TopologySource(const Settings& settings) : settings_(settings) {
    settings_.growth.check();
    if (settings_.reserved && settings_.seed != 0) {
      throw Error(Error::Kind::settings,
                  "the reserved fingers have no seed: for others, set first-identity, or reserved=false");
    }
  }

  bool live() const override { return settings_.live; }
  std::int64_t frames() const override { return std::int64_t{settings_.identities} * settings_.samples; }
  int samples_per_identity() const override { return settings_.samples; }
  std::int64_t first_identity() const override { return settings_.first_identity; }

  Job job(std::int64_t frame, Size size) override {
    const Key key{settings_.reserved ? kReservedSeed : static_cast<std::uint64_t>(settings_.seed),
                  first_identity() + frame / settings_.samples, frame % settings_.samples, settings_.epoch};
    if (std::exchange(grown_, key.identity) != key.identity) {
      finger_ = std::make_shared<const topology::Finger>(topology::grow(settings_.growth, key));
    }
    return [finger = finger_, camera = settings_.camera, key, size] {
      return topology::show(finger, camera, key, size);
    };
  }

 private:
  Settings settings_;
  std::int64_t grown_ = -1;
  std::shared_ptr<const topology::Finger> finger_;
};

}  // namespace

bool register_veintopologysrc(GstPlugin* plugin) {
  return register_element<TopologySource>(
      plugin, {"veintopologysrc", "GstVeinTopologySrc", "Finger-vein topology source", "Source/Video",
               "Grows fingers and their veins, and gives each sample its maps and landmarks"});
}

}  // namespace vein::gst
