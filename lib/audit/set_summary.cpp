#include "audit/set_summary.h"

#include <numeric>
#include <ranges>

#include "audit/several_fingers.h"
#include "base/checksum.h"
#include "base/parallel.h"
#include "base/subsample.h"
#include "base/text.h"
#include "capture/blank.h"
#include "capture/outside.h"
#include "evaluate/copies.h"
#include "image/opencv.h"
#include "recognise/recogniser.h"

namespace vein::audit {
namespace {

constexpr std::size_t kMostSamples = 20'000;  // in all, but one of each finger at least
constexpr std::size_t kMostPaired = 100;      // of a finger's images
constexpr std::size_t kMostRois = 200;
constexpr std::size_t kMostMatched = 300;
constexpr std::size_t kMostShown = 4;

using Vector = std::vector<float>;

// What is kept of one image until its finger is complete.
struct ImageSummary {
  std::optional<std::size_t> hash;
  Findings findings;
  LabelChecks labels;
  std::optional<capture::ImageSignature> signature;
  std::optional<evaluate::Thumbnail> thumbnail;
  Grey input;  // the recogniser's
  Vector vector;
  Vector aligned_vector;
  std::optional<Grey> roi;
  std::optional<Frame> shown;
  bool normalised_before = false;
  bool personal = false;
  bool blank = false;
};

float cosine(const Vector& a, const Vector& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

class SummaryBuilder {
 public:
  SummaryBuilder(const SetSummariser& summariser, const dataset::RoiReader& rois)
      : summariser_(summariser),
        rois_(rois),
        set_(rois.set()),
        recogniser_(summariser.model),
        aligned_(summariser.aligned_model) {}

  // On any thread.
  ImageSummary read(std::size_t number) try {
    const dataset::Entry& entry = set_.catalogue().entries[number];
    const auto among = [&](std::size_t most) { return taken_evenly(number, set_.size(), most); };
    Frame frame = set_.read(number);
    ImageSummary image{std::hash<std::string_view>()(bytes_of(frame.picture))};
    image.personal = frame.sample.origin == Origin::real || !frame.sample.finger.empty();
    image.thumbnail.emplace(frame);
    image.labels.add(frame,
                     set_.catalogue().labelled ? set_.part_of(entry, dataset::kAnnotation) : std::nullopt,
                     file(number), among(kMostMatched));
    if (among(kMostShown)) image.shown = {Grey(frame.picture.view()), frame.sample};

    auto [roi, signature, unnamed] =
        rois_.cut(std::move(frame), recognise::kRoiSize, set_.catalogue().public_name);
    if (roi.picture.width() == 0) {
      image.findings.add("no-finger", "Images in which no finger was found", file(number));
      return image;
    }
    image.normalised_before = roi.sample.extraction.value().normalised;
    const auto as_for = [&](const recognise::Model& model) {
      const SerialOpenCv serial;
      const capture::Normalisation how =
          image.normalised_before ? capture::Normalisation::none : model.normalise;
      Grey picture(roi.picture.view());
      return roi.sample.extraction->marked
                 ? capture::normalised_inside(std::move(picture), capture::outside_of(roi.picture), how)
                 : capture::normalised(std::move(picture), how);
    };
    const Grey& input = image.input = as_for(summariser_.model);
    image.vector = recogniser_.embed(input);
    image.blank = capture::is_blank(roi.picture.view());
    if (image.blank) return image;
    signature.add_roi(input);
    image.signature = signature;
    image.aligned_vector = summariser_.aligned_model.normalise == summariser_.model.normalise
                               ? aligned_.embed(input)
                               : aligned_.embed(as_for(summariser_.aligned_model));
    if (among(kMostRois)) image.roi = std::move(roi.picture);
    return image;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::read) throw;
    ImageSummary image;
    image.findings.add("unreadable", "Samples that cannot be read", as_text(error.what()));
    return image;
  }

  // In the order of the entries.
  void take(std::size_t number, ImageSummary image) {
    const std::vector<dataset::Entry>& entries = set_.catalogue().entries;
    summary_.findings.add(image.findings);
    summary_.labels.add(image.labels);
    summary_.personal = summary_.personal || image.personal;
    if (image.hash) {
      std::size_t first = summary_.entry_with.try_emplace(*image.hash, number).first->second;
      if (first == number && image.personal)
        first = copies_.add(std::move(image.thumbnail.value()), number).value_or(number);
      if (first != number) {
        summary_.findings.add("duplicate-images", "Images that are copies of an earlier one",
                              fmt::format("{} and {}", file(first), file(number)));
      }
    }
    if (image.blank && image.personal) add_blank(number);
    if (image.blank && !image.personal) generated_blanks_.add(image.vector, static_cast<int>(number));
    if (image.roi) summary_.rois.push_back(std::move(*image.roi));

    if (image.normalised_before && !std::exchange(noted_normalised_, true)) {
      summary_.notes.push_back(
          fmt::format("the ROIs of {} are normalised already, which changes their quality figures",
                      as_text(set_.catalogue().name)));
    }
    if (image.shown) summary_.shown.push_back(std::move(*image.shown));
    if (image.signature) {
      signatures_of_finger_.push_back(*image.signature);
      // A generated sample says exactly which finger it shows.
      if (!image.signature->grown && shots_.size() < kMostPaired)
        shots_.push_back({file(number), std::move(image.input), image.vector});
      vectors_.push_back(std::move(image.vector));
      aligned_vectors_.push_back(std::move(image.aligned_vector));
    }
    if (number + 1 == entries.size() || entries[number + 1].key.identity != entries[number].key.identity)
      finish_finger(entries[number].finger);
  }

  SetSummary finish() && {
    summary_.name = as_text(set_.catalogue().name);
    summary_.images = set_.size();
    report_generated_blanks();
    if (summary_.fingers.empty() && summary_.findings.count("no-finger") > 0) {
      summary_.notes.push_back(
          fmt::format("no finger was found in {}; if its images are ROIs, set input to rois", summary_.name));
    }
    const capture::TrainingHistory& seen = summariser_.model.seen;
    capture::check_unseen(seen.own, signatures_, summariser_.model.name, summary_.name);
    // Leakage is measured against these very captures, and an audit gives no recognition rate.
    if (const int fingers = seen.renderers.overlap(signatures_).fingers; fingers > 0) {
      summary_.notes.push_back(fmt::format("the renderer behind the recogniser was trained on {} of {}",
                                           counted(fingers, "finger"), summary_.name));
    }
    summary_.findings.add(summary_.labels.findings());

    return std::move(summary_);
  }

 private:
  std::string file(std::size_t number) const { return as_text(set_.catalogue().entries[number].file); }

  void add_blank(std::size_t number) {
    summary_.findings.add("blank-rois", "ROIs that show no veins, and so match each other", file(number));
  }

  // A strong exposure may burn out a generated sample on purpose. It is a fault once it passes for another
  // finger.
  void report_generated_blanks() {
    const std::vector<int>& numbers = generated_blanks_.fingers;
    const auto identity = [&](std::size_t i) { return set_.catalogue().entries[numbers[i]].key.identity; };
    compare(generated_blanks_, generated_blanks_, [&](std::size_t row, std::span<const float> scores) {
      const auto matches = [&](std::size_t i) { return scores[i] >= kMatch && identity(i) != identity(row); };
      if (std::ranges::any_of(std::views::iota(std::size_t{0}, scores.size()), matches))
        add_blank(numbers[row]);
    });
    if (numbers.empty()) return;
    summary_.notes.push_back(fmt::format("the measures leave out {} of {} with no veins to see, such as {}",
                                         counted(numbers.size(), "ROI"), summary_.name,
                                         file(numbers.front())));
  }

  void finish_finger(const std::string& name) {
    std::vector<Vector> vectors = std::exchange(vectors_, {});
    std::vector<Vector> aligned = std::exchange(aligned_vectors_, {});
    copies_ = {};
    if (const auto apart = two_fingers_among(std::exchange(shots_, {}), recogniser_)) {
      summary_.findings.add("several-fingers", "Names whose images seem to show more than one finger",
                            fmt::format("{}: {} and {}", name, apart->first, apart->second));
    }
    if (vectors.empty()) return;
    const auto finger = static_cast<int>(summary_.fingers.size());
    summary_.fingers.push_back(name);
    std::erase_if(signatures_of_finger_,
                  [first = signatures_of_finger_.data()](const capture::ImageSignature& signature) {
                    return &signature != first && !signature.checksum;
                  });
    signatures_.emplace_back(signatures_of_finger_.begin(), signatures_of_finger_.end());
    signatures_of_finger_.clear();

    Vector centre(vectors.front().size());
    for (const Vector& vector : vectors) std::ranges::transform(centre, vector, centre.begin(), std::plus());
    cv::normalize(centre, centre);
    summary_.centres.add(centre, finger);
    if (vectors.size() > 1) {
      for (const Vector& vector : vectors) summary_.consistent.add(cosine(vector, centre) >= kRadius);
    }
    subsample_evenly(vectors, kMostPaired);
    subsample_evenly(aligned, kMostPaired);
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        summary_.genuine.add(cosine(vectors[i], vectors[j]));
        summary_.diverse.add(cosine(aligned[i], aligned[j]) < kRadius);
      }
    }
    subsample_evenly(vectors, std::max<std::size_t>(kMostSamples / set_.catalogue().fingers, 1));
    for (const Vector& vector : vectors) summary_.samples.add(vector, finger);
  }

  const SetSummariser& summariser_;
  const dataset::RoiReader& rois_;
  const dataset::Reader& set_;
  recognise::Recogniser recogniser_;
  recognise::Recogniser aligned_;
  SetSummary summary_;
  bool noted_normalised_ = false;
  std::vector<std::vector<capture::ImageSignature>> signatures_;
  evaluate::CopyFinder copies_;
  std::vector<Shot> shots_;
  Vectors generated_blanks_;  // each with its entry's number
  std::vector<capture::ImageSignature> signatures_of_finger_;
  std::vector<Vector> vectors_;
  std::vector<Vector> aligned_vectors_;
};

}  // namespace

SetSummary SetSummariser::summarise(const dataset::RoiReader& whole) const {
  if (whole.set().catalogue().fingers > kMostFingers) {
    throw Error(
        Error::Kind::input,
        "an audit compares every finger with every other, and takes up to {}: choose some with --identities",
        kMostFingers);
  }
  const dataset::RoiReader rois =
      whole.with(whole.set().only([](const dataset::Entry& entry) { return entry.key.variant == 0; }));
  SummaryBuilder builder(*this, rois);
  const Monitor::Progress progress =
      rois.monitor().begin(static_cast<std::int64_t>(rois.set().size()), "images");
  parallel_in_order(
      rois.set().size(), rois.threads(), [&](std::size_t i) { return builder.read(i); },
      [&](std::size_t i, ImageSummary image) {
        builder.take(i, std::move(image));
        progress(static_cast<std::int64_t>(i + 1), 0);
      });
  return std::move(builder).finish();
}

}  // namespace vein::audit
