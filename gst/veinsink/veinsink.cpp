// gst-launch-1.0 veintopologysrc identities=3 samples=2 ! icdgperturb ! raganrender ! icdgperturb !
//   veinsink location=out
//
// Samples from our sources keep their own numbers, so the same line gives the same files. One sink takes one
// stream of samples: a second seed, epoch or origin is an error unless `veinmix` has joined them. A camera
// with no `veinselect` is stored as one new identity in each run. A camera's frames cannot go into shards,
// because an open shard is lost if the run is killed.
//
// For each sample from a camera it posts `vein-stored`, once the files are on the disk. The message has the
// `name` of the files, the `identity`, the `finger`, and a `variant` that is 0 for the capture and counts
// its virtual samples.
//
// It compares each enrolment with the folder, and may post `vein-conflict`. The sample is stored in any
// case. The message has its `name` and `finger`, the `other` finger, the `score`, and one of these as the
// `reason`:
//
// - `already-enrolled`: the finger matches one that has another name or number.
// - `contradicts-name`: it scores no better against the earlier images of its name than one stranger in 100
//   would.

#include "base/error.h"
#include "capture/extractor.h"
#include "dataset/writer.h"
#include "elements.h"
#include "match/enrolment_check.h"
#include "support/sink.h"

namespace vein::gst {
namespace {

nlohmann::json describe_play(const SourceInfo& source) {
  return {{"first-identity", source.fingers ? source.fingers->identity_of(0) : 0},
          {"identities", source.fingers ? source.fingers->fingers() : 0},
          {"shuffle", source.shuffle}};
}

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

  // It is left out when it is off, as in the manifests of the first release.
  nlohmann::json facts() const override {
    return settings_.extra.vessels ? nlohmann::json{{"vessels", true}} : nlohmann::json::object();
  }

  // Nobody may be accepted for a folder that will then refuse them.
  void check(const Upstream& upstream, Size size) override {
    const std::size_t select = upstream.line.find("veinselect");
    if (select == std::string::npos) return;
    dataset::check_writer(settings_, {.size = size,
                                      .settings = upstream.settings,
                                      .appends = true,
                                      .mixed = upstream.line.find("veinmix", select) != std::string::npos});
  }

  void open(const Upstream& upstream, const Sample& first, Size size) override {
    const auto is_keyed = [](const SourceInfo& source) { return source.fingers != nullptr; };
    const bool mixed = first.provenance.mixed.has_value();
    if (mixed || !first.provenance.repeatable())
      extractor_.emplace(capture::ExtractionSettings{.normalise = capture::Normalisation::none}, remarks());
    // Selected frames are filed as a camera's, wherever they came from.
    const auto sources =
        first.provenance.is<SelectedFrame>() || mixed ? 0 : std::ranges::count_if(upstream.sources, is_keyed);
    const int samples = sources > 0 ? upstream.sources.front().samples_per_identity : 0;
    const bool grown = samples > 0;
    if (sources > 0 && (grown ? !first.labels : !first.provenance.repeatable())) {
      throw Error(
          Error::Kind::input,
          "the frames have lost their labels on the way from {}: remove the element that drops metadata. "
          "videoscale, videocrop, videoflip, videoconvert, queue and tee keep it",
          upstream.sources.front().name);
    }
    if (sources > 1) {
      throw Error(
          Error::Kind::input,
          "several streams of samples join before this sink, and their samples could overwrite each other. "
          "Join them with veinmix, or give each its own veinsink");
    }
    const bool shuffled = sources > 0 && upstream.sources.front().shuffle;
    if (shuffled && settings_.format == dataset::Format::webdataset) {
      throw Error(Error::Kind::settings,
                  "a sample's number decides its shard, so shuffle=true would only slow the run: remove it");
    }
    dataset::Manifest manifest{.size = size,
                               .expected = {samples, mixed ? 0 : first.variants},
                               .settings = upstream.settings,
                               .pipeline = upstream.line,
                               .appends = !first.provenance.repeatable(),
                               .mixed = mixed,
                               .renderers = upstream.renderers};
    if (!mixed) {
      std::tie(manifest.origin, manifest.seed, manifest.epoch) =
          std::tie(first.origin, first.key.seed, first.key.epoch);
    }
    // The order of a mix decides the names of its files, and so does all that it is made from.
    for (std::size_t i = 0; mixed && i < upstream.sources.size(); ++i)
      manifest.settings["sources"].push_back(describe_play(upstream.sources[i]));
    if (first.content != Content::roi) fill_in_ = std::bind_front(&DatasetSink::found_roi, this);
    GST_INFO_OBJECT(gst(), "writing %s to %s", manifest.appends ? "a camera's frames" : "samples",
                    settings_.location.c_str());
    settings_.extra.hidden =
        !mixed && first.labels && first.labels->scene() && first.labels->scene()->may_be_hidden();
    writer_ = std::make_unique<dataset::Writer>(settings_, std::move(manifest));
    source_may_skip_ = !upstream.branches && grown && !shuffled;
  }

  bool has_identity(std::int64_t identity) const override {
    return source_may_skip_ && writer_->complete(identity);
  }

  std::optional<Key> admit(const Sample& sample) override {
    const Key key = writer_->admit(sample);
    if (std::exchange(last_identity_, key.identity) != key.identity)
      last_was_complete_ = writer_->complete(key.identity);
    return last_was_complete_ ? std::nullopt : std::optional(key);
  }

  Commit store(const Frame& frame) const override {
    dataset::Record record = writer_->write(frame, fill_in_);
    if (!frame.sample.provenance.repeatable()) {
      record.on_disk = [&sink = element(), key = record.key, finger = frame.sample.finger] {
        sink.post(gst_structure_new("vein-stored", "name", G_TYPE_STRING, key.name().c_str(), "identity",
                                    G_TYPE_INT64, key.identity, "variant", G_TYPE_INT, key.variant, "finger",
                                    G_TYPE_STRING, finger.c_str(), nullptr));
      };
    }
    if (frame.sample.provenance.is<SelectedFrame>() && frame.sample.key.variant == 0) {
      // It waits for the disk too, so that the camera does not wait for it.
      record.on_disk = [this, announce = std::move(record.on_disk), key = record.key,
                        enrolled = std::make_shared<const Frame>(Grey(frame.picture.view()), frame.sample)] {
        announce();
        report_conflicts(*enrolled, key);
      };
    }
    return [this, record = std::move(record)] { writer_->commit(record); };
  }

  void finish(bool ended) override {
    writer_->flush();
    if (ended) writer_->write_contact_sheet();
  }

 private:
  // The sample is stored all the same: a wrong judgement here must not lose it.
  void report_conflicts(const Frame& frame, const Key& key) const try {
    const std::scoped_lock lock(gallery_mutex_);
    if (gallery_) {
      gallery_->refresh();
    } else {
      gallery_.emplace(match::GallerySettings{settings_.location}, 1, Monitor{remarks()});
    }
    const std::optional<Frame> roi =
        extractor_.value().extract({Grey(frame.picture.view()), frame.sample}, match::kRoiSize);
    if (!roi) return;
    const std::string& finger = frame.sample.finger;
    for (const auto& [reason, found] : match::conflicts_of(gallery_.value(), *roi, key, finger)) {
      element().post(gst_structure_new("vein-conflict", "reason", G_TYPE_STRING, reason, "name",
                                       G_TYPE_STRING, key.name().c_str(), "finger", G_TYPE_STRING,
                                       finger.c_str(), "other", G_TYPE_STRING, found.finger.c_str(), "score",
                                       G_TYPE_DOUBLE, double{found.score}, nullptr));
      const std::string stored =
          fmt::format("{} is stored{}", key.name(), finger.empty() ? "" : fmt::format(" as {:?}", finger));
      element().warn(found.accepted()
                         ? fmt::format("{}, but this finger is already enrolled as {:?} (score {:.2f})",
                                       stored, found.finger, found.score)
                         : fmt::format("{}, but contradicts that name: it does not match the finger that was "
                                       "enrolled under it (score {:.2f})",
                                       stored, found.score));
    }
  } catch (const std::exception& error) {
    element().warn(
        fmt::format("{} could not be compared with the enrolled fingers: {}", key.name(), error.what()));
  }

  Grey found_roi(const Frame& frame, Size size) {
    Frame copy{Grey(frame.picture.view()), frame.sample};
    if (std::optional<Frame> roi = extractor_.value().extract(std::move(copy), size))
      return std::move(roi->picture);
    element().warn(fmt::format("no finger in {}, so its roi.png is blank", frame.sample.stored_key().name()));
    return {size, 0};
  }

  Settings settings_;
  mutable std::optional<capture::Extractor> extractor_;  // for a mix, or a camera
  mutable std::mutex gallery_mutex_;
  mutable std::optional<match::Gallery> gallery_;
  dataset::FillIn fill_in_;
  std::unique_ptr<dataset::Writer> writer_;
  std::atomic<bool> source_may_skip_ = false;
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
