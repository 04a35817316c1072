// The exit status is 3 if there are findings. These are their kinds:
//
// - `vein-masks-misaligned`: over up to 300 samples, the masks fit the dark lines a tenth better when they
//   are moved by 1.5 to 12 px.
// - `landmarks-off-finger`: a joint lies more than 15% of the finger's width from the middle of its mask.
// - `box-outside-frame`: the XML's box crosses the frame's edge.
// - `roll-value-without-flag` and the like: a pose operator has a value, and its flag is false.
// - `roll-flag-without-value` and the like: over a tenth of the samples with that flag have a value of 0.
// - `roll-flag-repeats-shift` and the like: two flags are equal in all samples that have another operator.
// - `missing-labels`: a sample lacks the annotation, the finger mask or the vein mask that others have.
// - `unreadable` and `no-finger`: a file is damaged, or an image shows no finger.
// - `blank-rois`: an ROI shows no veins, and is left out of the measures. A generated one is a finding only
//   if it matches another finger's.
// - `several-fingers`: the first 100 images under one name fall into groups that score under 0.55 with each
//   other, or one image scores under 0.47 with all the rest. A wrong ROI or a strong roll can cause that
//   too.
// - `duplicate-images`: two images have the same pixels, or two captures under one name are copies.
// - `duplicate-identities`: two fingers' mean vectors have a cosine of 0.9.
// - `leakage`: an image is as like a real training finger as that set's median genuine pair is, and more so
//   than any unrelated real image; or it reaches 0.9.
// - `false-matches` and `leakage-rate`: ten or more pairs reach a threshold, at over twice the rate of real
//   ones.
//
// The JSON has the format `gst-vein-audit`, version 1. A figure that a set cannot give is null or absent.
//
// - Each of `findings` has a `kind`, a `message`, up to ten `examples`, and a `count` unless it concerns the
//   whole set.
// - `data` and `reference` have `images`, `fingers`, `quality`, `labels`, and `identities` with the
//   `genuine` and `impostor` scores in 100 bins from -1 to 1.
// - `false_matches` has, for each `threshold`, the share of impostor pairs in the `data` and the `real` set.
// - `leakage` has the `nearest` finger, `nearest_unrelated`, both sets of scores, and the shares of
//   `matches`.
// - `model` and `notes` name the recogniser, and what a reader should know.

#include "audit/image_quality.h"
#include "audit/page.h"
#include "base/shipped.h"
#include "base/text.h"
#include "base/threads.h"
#include "commands.h"
#include "network/threads.h"
#include "report/files.h"
#include "set_options.h"

namespace vein::cli {
namespace {

constexpr JsonFormat kAuditFormat{"gst-vein-audit", 1, "a report from `vein audit`"};
constexpr int kHasFindings = 3;  // an exit status
constexpr const char* kPageFile = "report.html";

struct AuditRequest {
  // The audit normalises ROIs itself. An error in the ROI would make two copies of a finger differ.
  SetOptions source{.extraction = {.normalise = capture::Normalisation::none, .misalignment = 0}};
  std::string reference;
  std::string trained_on;
  std::string matcher = kShipped;
  std::string brisque;
  ReportFiles output{kAuditFormat};

  Properties properties() {
    return {{"reference",
             &reference,
             {},
             "Real captures to compare with. Reading options may follow, as in DIR,layout=folders"},
            {"trained-on",
             &trained_on,
             {},
             "The captures that trained the renderer, if they are not the reference"},
            {"matcher",
             &matcher,
             {},
             "A ResNet that compares fingers, as the measures need vectors; default is the shipped one"},
            {"brisque",
             &brisque,
             {},
             "A folder with OpenCV's brisque_model_live.yml and brisque_range_live.yml"}};
  }
};

void run(AuditRequest& request) {
  request.output.check();
  audit::Audit audit;
  if (!request.brisque.empty()) audit.brisque = audit::load_brisque(request.brisque);
  const dataset::RoiReader data = request.source.open();
  const audit::SetSummariser summariser{recognise::load_model(request.matcher, "resnet.safetensors"),
                                        recognise::load_model(kShipped, "aligned.safetensors")};
  if (!request.reference.empty())
    audit.reference = summariser.summarise(request.source.open_other(request.reference));
  if (!request.trained_on.empty())
    audit.trained_on = summariser.summarise(request.source.open_other(request.trained_on));
  audit.data = summariser.summarise(data);

  const LocalThreads threads(request.source.threads);
  nlohmann::json report = kAuditFormat.header();
  report["model"] = as_text(request.matcher);
  report.update(audit.results(threads_for(request.source.threads)));
  const std::vector<audit::Section> sections = audit::sections_of(report);
  Report all{report, audit::text_of(sections), {}, audit.is_personal()};
  if (const std::string& folder = request.output.folder; folder.empty()) {
    all.tables += "\nFor a page with pictures and plots, pass -o DIR.\n";
  } else {
    all.tables += fmt::format("\nPictures and plots: {}\n", (fs::path(folder) / kPageFile).string());
    all.files[kPageFile] = audit::page_of(audit, sections);
  }
  fmt::print("{}", request.output.write(all));
  if (!report["findings"].empty()) exit_with(kHasFindings);
}

}  // namespace

void add_audit(const Command& parent) {
  auto request = std::make_shared<AuditRequest>();
  const Command command =
      parent.subcommand("audit", "Check the labels, quality, uniqueness and leakage of a data set",
                        "out --reference captures -o audit");
  request->source.add_to(command, {"normalise", "skip-damaged"});
  command.options(request->properties() + request->output.properties());
  command.text("-o,--output", &request->output.folder, "A folder for the JSON and the HTML page");
  command.on_run([request] { run(*request); });
}

}  // namespace vein::cli
