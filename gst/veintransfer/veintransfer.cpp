// gst-launch-1.0 v4l2src ! videoconvert ! veinupload ! icdgperturb ! veindownload ! videoconvert !
//   autovideosink

#include "elements.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

// The base class moves each frame to the destination.
class Transfer : public SimpleFilter {
 public:
  explicit Transfer(Device* device) : device_(device) {}

  std::optional<Device*> destination() const override { return device_; }
  Frame process(Frame frame, const Executor& /*on*/) const override { return frame; }

 private:
  Device* device_;
};

class Upload final : public Transfer {
 public:
  struct Settings {
    std::string device = "cuda";

    Properties properties() {
      return {{"device", &device, {}, "cuda, cuda:N, or cpu to leave the frames on the host", Role::run}};
    }
  };

  static ClassInfo class_info() { return class_info_for({.has_device = true}); }
  explicit Upload(const Settings& settings) : Transfer(open_device(settings.device)) {}
};

class Download final : public Transfer {
 public:
  struct Settings {
    static Properties properties() { return {}; }
  };

  explicit Download(const Settings& /*settings*/) : Transfer(nullptr) {}
};

}  // namespace

bool register_veintransfer(GstPlugin* plugin) {
  return register_element<Upload>(
             plugin, {"veinupload", "GstVeinUpload", "Finger-vein GPU upload", "Filter/Converter/Video",
                      "Moves frames and their labels to GPU memory"}) &&
         register_element<Download>(
             plugin, {"veindownload", "GstVeinDownload", "Finger-vein GPU download", "Filter/Converter/Video",
                      "Moves frames and their labels to host memory"});
}

}  // namespace vein::gst
