// gst-launch-1.0 veintopologysrc identities=3 samples=1 ! pngenc ! multifilesink location=maps%d.png
//
// A frame shows the maps: a grey finger with lighter joints and white veins. The caps after it set the size
// and the frame rate, which are 600x300 and 30 by default.

#include "base/error.h"
#include "base/revision.h"
#include "elements.h"
#include "support/source.h"
#include "topology/finger_cache.h"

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
    int cache = 4096;
    std::string scanner = "default";
    sampling::Playback playback;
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
          {"scanner",
           &scanner,
           {},
           R"("default", "random" or a JSON file, and after it any ranges, as in random,level=80:120)",
           Role::run},
          {"cache", &cache, {1, 1e6}, "Grown fingers to keep while shuffling", Role::run},
      };
      return own + playback.properties() + growth.properties() + camera.properties();
    }
  };

  // In order, a finger is needed only until its last sample is made.
  explicit TopologySource(const Settings& settings)
      : settings_(settings),
        scanners_(scanner_ranges(settings.scanner)),
        fingers_(settings.growth, settings.playback.shuffle ? settings.cache : 16) {
    settings_.growth.check();
    if (settings_.reserved && settings_.seed != 0) {
      throw Error(Error::Kind::settings,
                  "the reserved fingers have no seed: for others, set first-identity, or reserved=false");
    }
  }

  // A data set records the ranges themselves, so a file may move.
  nlohmann::json facts() const override { return {{"scanner", scanners_.text()}}; }

  const sampling::Playback& playback() const override { return settings_.playback; }
  std::int64_t frames() const override { return std::int64_t{settings_.identities} * settings_.samples; }
  int samples_per_identity() const override { return settings_.samples; }

  std::optional<sampling::IdentityIndex> identity_index() const override {
    nlohmann::json growth = settings_of(topology::Growth(settings_.growth).properties());
    growth[kRevisionField] = revision_of("veintopologysrc").value();
    sampling::IdentityIndex index(topology::family_of(seed(), growth));
    index.add(settings_.first_identity, settings_.identities, settings_.samples);
    return index;
  }

  Job job(sampling::FrameRequest order, Size size) override {
    const Key key{seed(), settings_.first_identity + order.frame / settings_.samples,
                  order.frame % settings_.samples, settings_.epoch + order.epoch};
    return [this, key, size] {
      return topology::at_rest(fingers_.finger(key), settings_.camera, key, size, scanners_);
    };
  }

 private:
  std::uint64_t seed() const { return settings_.reserved ? kReservedSeed : settings_.seed; }

  Settings settings_;
  ValueRanges scanners_;
  topology::FingerCache fingers_;
};

}  // namespace

bool register_veintopologysrc(GstPlugin* plugin) {
  return register_element<TopologySource>(
      plugin, {"veintopologysrc", "GstVeinTopologySrc", "Finger-vein topology source", "Source/Video",
               "Grows fingers and their veins, and gives each sample its maps and landmarks"});
}

}  // namespace vein::gst
