#include "capture/extractor.h"

#include <fmt/format.h>

#include "image/opencv.h"
#include "sample/roi.h"

namespace vein::capture {

namespace {

std::shared_ptr<const SetExamples> set_of(const Sample& sample) {
  const auto* const stored = sample.provenance.as<StoredImage>();
  return stored != nullptr ? stored->set : nullptr;
}

}  // namespace

Extractor::Extractor(ExtractionSettings settings, Remarks remarks)
    : settings_(std::move(settings)), finder_(Finder::named(settings_.finder)), remarks_(std::move(remarks)) {
  const ValueRanges checked(settings_.ranges, roi_values());
}

void Extractor::Tips::add(const FingerSearch& search) {
  constexpr float kClearlyBehind = 0.25F;
  const Detection* const finger = search.sure_finger();
  if (finger == nullptr) return;
  ++fingers;
  backwards += finger->tip_ahead < kClearlyBehind ? 1 : 0;
}

void Extractor::Tips::report(const std::string& whose, const Remarks& remarks) {
  if (std::exchange(reported, true) || 2 * backwards <= fingers) return;
  remarks.warn(fmt::format(
      "most fingers of {} widen towards the right of their ROI. To have the tip there, set tip=left, "
      "or tip=down for upright fingers",
      whose));
}

std::optional<SetKind> Extractor::examine(const SetExamples& set) const {
  const SerialOpenCv serial;
  std::vector<Frame> examples = set.read();
  std::erase_if(examples, [](const Frame& example) { return says_where_its_roi_is(example.sample); });
  std::optional<SetKind> kind;
  if (settings_.input == Input::automatic)
    remarks_.inform(kind.emplace(set.name(), examples, *finder_).explanation());
  if (settings_.tip != Tip::automatic || (kind && kind->input() == Input::rois)) return kind;
  Tips tips;
  for (const Frame& example : examples) tips.add(*finder_->search(example.picture.view()));
  tips.report(set.name(), remarks_);
  return kind;
}

Input Extractor::input_of(const Sample& sample, Size size, const std::function<Grey()>& picture) {
  if (says_where_its_roi_is(sample) || settings_.input == Input::rois) return settings_.input;
  if (sample.provenance.is<SelectedFrame>()) return Input::frames;
  const std::scoped_lock lock(mutex_);
  if (const std::shared_ptr<const SetExamples> set = set_of(sample)) {
    if (!sets_.contains(set)) sets_.emplace(set, examine(*set));
    const std::optional<SetKind>& kind = sets_.at(set);
    if (kind && !kind->covers(size)) kind->check(sample.provenance.file(), picture().read());
    return kind ? kind->input() : settings_.input;
  }
  if (settings_.input == Input::frames || !stream_.watching()) return Input::frames;
  const Input before = stream_.input();
  stream_.see(picture().read(), *finder_);
  if (stream_.input() != before) {
    remarks_.inform(fmt::format("the stream's pictures are taken for {}",
                                stream_.input() == Input::rois ? "ROIs" : "whole frames"));
  }
  return stream_.input();
}

std::optional<Frame> Extractor::extract(Frame frame, Size size) {
  const Input input = input_of(frame.sample, frame.size(), [&frame] { return Grey(frame.picture.read()); });
  return extract(std::move(frame), size, input);
}

std::optional<Frame> Extractor::extract(Frame frame, Size size, Input input, const Executor& on) {
  constexpr int kEnoughFingers = 16;
  const bool of_stream = !set_of(frame.sample) && settings_.tip == Tip::automatic;
  ExtractionSettings settings = settings_;
  settings.input = input;
  Extracted extracted = extract_roi(settings, *finder_, std::move(frame), size, on);
  if (!extracted.found()) return std::nullopt;
  if (of_stream && extracted.search) {
    const std::scoped_lock lock(mutex_);
    stream_tips_.add(*extracted.search);
    if (stream_tips_.fingers >= kEnoughFingers) stream_tips_.report("this stream", remarks_);
  }
  return std::move(extracted.roi);
}

void Extractor::finish() {
  const std::scoped_lock lock(mutex_);
  stream_tips_.report("this stream", remarks_);
}

}  // namespace vein::capture
