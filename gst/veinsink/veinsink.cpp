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

  void open(const Upstream& upstream, const Sample& first, Size size) override {
    if (!upstream.sources.empty() && !first.labels) {
      throw Error(
          Error::Kind::input,
          "the frames have lost their labels on the way from {}: remove the element that drops metadata. "
          "videoscale, videocrop, videoflip, videoconvert, queue and tee keep it",
          GST_OBJECT_NAME(upstream.sources.front().get()));
    }
    if (upstream.sources.size() > 1) {
      throw Error(
          Error::Kind::input,
          "several synthetic streams join before this sink, and their samples could overwrite each other. "
          "Give each its own veinsink");
    }
    const int samples =
        upstream.sources.empty() ? 0 : Upstream::control(upstream.sources.front()).samples_per_identity();
    writer_ = std::make_shared<dataset::Writer>(
        settings_, dataset::Manifest{first.origin, first.key.seed, size, samples, upstream.settings,
                                     first.key.epoch, upstream.line});
    if (upstream.branches || upstream.sources.empty()) return;
    Upstream::control(upstream.sources.front())
        .skip_identities([weak = std::weak_ptr(writer_)](std::int64_t identity) {
          const std::shared_ptr<dataset::Writer> writer = weak.lock();
          return writer && writer->complete(identity);
        });
  }

  bool wants(const Sample& sample) override {
    const std::int64_t identity = sample.key.identity;
    if (std::exchange(last_identity_, identity) != identity) last_was_complete_ = writer_->complete(identity);
    return !last_was_complete_;
  }

  Commit store(Frame frame, std::int64_t place) const override {
    return [&writer = *writer_, record = writer_->write(std::move(frame), place)] { writer.commit(record); };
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
