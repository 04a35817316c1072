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
    return {
        {"reference",
         &reference,
         {},
         "Real captures to compare with. Reading options may follow, as in DIR,layout=folders"},
        {"trained-on",
         &trained_on,
         {},
         "The captures that trained the renderer, if they are not the reference"},
        {"matcher", &matcher, {}, "The ResNet that compares fingers, as the paper's measures need vectors"},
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
