// gst-launch-1.0 veintopologysrc identities=3 samples=2 ! icdgperturb ! raganrender ! icdgperturb ! veinsink
// location=out

#include "core/error.h"
#include "dataset/writer.h"
#include "elements.h"
#include "support/sink.h"

namespace vein::gst {
namespace {

class DatasetSink final : public Sink {
 public:
  using Settings = dataset::WriterSettings;

  explicit DatasetSink(Settings settings) : settings_(std::move(settings)) {
    if (settings_.location.empty()) {
      throw Error(Error::Kind::settings, "location is not set: give a folder to write to");
    }
    // A live rig should not learn of this only when the first finger comes.
    check_writable(settings_.location);
  }

  void check(const Upstream& upstream) override {
    dataset::check_enrolment(settings_.location, upstream.settings);
  }

  void open(const Upstream& upstream, const Sample& first, Size size) override {
    const auto is_keyed = [](const Ref<GstElement>& source) { return Upstream::control(source).keyed(); };
    // Selected frames are filed as a camera's, wherever they came from.
    const auto sources = first.placement == 0 ? std::ranges::count_if(upstream.sources, is_keyed) : 0;
    const int samples = sources > 0 ? Upstream::control(upstream.sources.front()).samples_per_identity() : 0;
    const bool grown = samples > 0;
    if (sources > 0 && (grown ? !first.labels : !first.repeatable())) {
      throw Error(
          Error::Kind::input,
          "the frames have lost their labels on the way from {}: remove the element that drops metadata. "
          "videoscale, videocrop, videoflip, videoconvert, queue and tee keep it",
          GST_OBJECT_NAME(upstream.sources.front().get()));
    }
    if (sources > 1) {
      throw Error(
          Error::Kind::input,
          "several streams of samples join before this sink, and their samples could overwrite each other. "
          "Give each its own veinsink");
    }
    writer_ = std::make_shared<dataset::Writer>(settings_, dataset::Manifest{first.origin,
                                                                             first.key.seed,
                                                                             size,
                                                                             {samples, first.variants},
                                                                             upstream.settings,
                                                                             first.key.epoch,
                                                                             upstream.line,
                                                                             !first.repeatable()});
    if (upstream.branches || !grown) return;
    Upstream::control(upstream.sources.front())
        .skip_identities([weak = std::weak_ptr(writer_)](std::int64_t identity) {
          const std::shared_ptr<dataset::Writer> writer = weak.lock();
          return writer && writer->complete(identity);
        });
  }

  std::optional<Key> admit(const Sample& sample) override {
    const Key key = writer_->admit(sample);
    if (std::exchange(last_identity_, key.identity) != key.identity)
      last_was_complete_ = writer_->complete(key.identity);
    return last_was_complete_ ? std::nullopt : std::optional(key);
  }

  Commit store(const Frame& frame) const override {
    return [&writer = *writer_, record = writer_->write(frame)] { writer.commit(record); };
  }

  void finish(bool ended) override {
    writer_->flush();
    if (ended) writer_->write_contact_sheet();
  }

 private:
  Settings settings_;
  std::shared_ptr<dataset::Writer> writer_;
  std::int64_t last_identity_ = -1;
  bool last_was_complete_ = false;
};

}  // namespace

bool register_veinsink(GstPlugin* plugin) {
  return register_element<DatasetSink>(
      plugin, {"veinsink", "GstVeinSink", "Finger-vein data set writer", "Sink/File",
               "Writes frames and their labels as a data set, and resumes one that is unfinished"});
}

}  // namespace vein::gst
