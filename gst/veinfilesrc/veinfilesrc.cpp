// gst-launch-1.0 veinfilesrc location=captures ! veinroi ! veinsink location=rois
//
// It posts what it has found as the element message `vein-data-set`. Frames keep their own sizes, so the
// caps change as the sizes do.

#include <fmt/format.h>

#include "base/error.h"
#include "dataset/manifest.h"
#include "dataset/reader.h"
#include "elements.h"
#include "support/source.h"
#include "topology/finger.h"

namespace vein::gst {
namespace {

class FileSource final : public Source {
 public:
  struct Settings {
    dataset::ReaderSettings reader;
    sampling::Playback playback;
    int hold = 0;
    int pause = 15;

    Properties properties() {
      const Properties own{
          {"hold",
           &hold,
           {0, 1e6},
           "Stand in for a camera: show each image for this many frames, with no name or labels"},
          {"pause", &pause, {0, 1e6}, "With hold, the black frames after each image"},
      };
      return reader.properties() + playback.properties() + own;
    }
  };

  static ClassInfo class_info() {
    return class_info_with({{"damaged", "Files that were left out because they cannot be read"}});
  }

  explicit FileSource(const Settings& settings) : settings_(settings), reader_(settings.reader) {
    if (!keyed() && settings.playback.shuffle) {
      throw Error(Error::Kind::settings,
                  "shuffle=true would tear the placements of hold apart: set one of them");
    }
  }

  nlohmann::json facts() const override { return {{"set-crc32", reader_.checksum()}}; }

  void started() override {
    const dataset::Catalogue& catalogue = reader_.catalogue();
    reader_.describe(remarks());
    const auto count = [](std::size_t number) { return static_cast<guint64>(number); };
    std::size_t skipped = 0;
    for (const auto& [reason, files] : catalogue.skipped) skipped += files;
    element().post(gst_structure_new("vein-data-set", "layout", G_TYPE_STRING, catalogue.layout.c_str(),
                                     "fingers", G_TYPE_UINT64, count(catalogue.fingers), "images",
                                     G_TYPE_UINT64, count(reader_.size()), "skipped", G_TYPE_UINT64,
                                     count(skipped), nullptr));
  }

  const sampling::Playback& playback() const override { return settings_.playback; }
  std::int64_t frames() const override {
    return static_cast<std::int64_t>(reader_.size()) * frames_per_image();
  }
  bool own_sizes() const override { return true; }
  std::optional<sampling::IdentityIndex> identity_index() const override {
    if (!keyed()) return std::nullopt;
    // A generated set shares its fingers with every other stream of its seed.
    const std::optional<std::uint64_t> seed = reader_.generating_seed();
    sampling::IdentityIndex index(
        seed ? topology::family_of(*seed, dataset::source_settings(reader_.catalogue().set))
             : fmt::format("set {}", reader_.checksum()));
    std::map<std::int64_t, std::int64_t> images;
    for (const dataset::Entry& entry : reader_.catalogue().entries) ++images[entry.key.identity];
    for (const auto& [identity, count] : images) index.add(identity, 1, count);
    return index;
  }

  Job job(sampling::FrameRequest order, Size /*size*/) override {
    const std::int64_t frame = order.frame;
    const std::int64_t number = frame / frames_per_image();
    if (keyed()) {
      return [this, number, order] {
        std::optional<Frame> read_frame = read(number);
        if (read_frame) read_frame->sample.key.epoch += order.epoch;
        return read_frame;
      };
    }
    if (std::exchange(held_number_, number) != number)
      held_ = std::make_shared<const std::optional<Frame>>(read(number));
    return
        [held = held_, frame, shown = frame % frames_per_image() < settings_.hold]() -> std::optional<Frame> {
          if (!*held) return std::nullopt;
          const Grey& picture = (*held)->picture;
          return Frame{shown ? Grey(picture.view()) : Grey(picture.size(), 0), {.key = {.index = frame}}};
        };
  }

 private:
  bool keyed() const { return settings_.hold == 0; }
  std::int64_t frames_per_image() const { return keyed() ? 1 : settings_.hold + settings_.pause; }

  std::optional<Frame> read(std::size_t number) const {
    return reader_.read_or_skip(number, [this](const std::string& text) {
      ++element().counter("damaged");
      element().warn(text);
    });
  }

  Settings settings_;
  dataset::Reader reader_;
  std::int64_t held_number_ = -1;
  std::shared_ptr<const std::optional<Frame>> held_;
};

}  // namespace

bool register_veinfilesrc(GstPlugin* plugin) {
  return register_element<FileSource>(
      plugin, {"veinfilesrc", "GstVeinFileSrc", "Finger-vein data set reader", "Source/Video/File",
               "Reads real or generated data sets, with their labels"});
}

}  // namespace vein::gst
