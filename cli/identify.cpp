// The exit status is 0 for strangers too, so scripts should read the JSON. It has the format
// `gst-vein-identification`, version 1. It holds the `threshold`, and in `probes` each image's `file`,
// `finger` and `score`. The finger is null for a stranger, and both are null for an image with no finger.
// With `--claim` it also holds the `claim`, and the finger is null for any other.

#include "base/text.h"
#include "commands.h"
#include "dataset/manifest.h"
#include "match/identification.h"
#include "progress.h"
#include "report/files.h"

namespace vein::cli {
namespace {

struct IdentifyRequest {
  match::GallerySettings gallery;
  dataset::ReaderSettings probes;
  capture::Input input = capture::Input::automatic;
  std::string claim;
  int threads = 0;
  ReportFiles output{match::kIdentificationFormat};

  Properties properties() {
    const Properties own{{"input",
                          Choice(&input, {"auto", "frames", "rois"}),
                          {},
                          "Whether the probes are whole frames or already ROIs"},
                         {"skip-damaged",
                          &probes.skip_damaged,
                          {},
                          "Name a probe that cannot be read and go on, instead of failing"},
                         {"threads", &threads, {0, 1024}, "Threads; 0 takes all cores"}};
    return own + gallery.properties() + output.properties();
  }
};

void identify(IdentifyRequest& request) {
  check_ranges(request.properties());
  request.output.check();
  // Probes need no grouping, but a set of ours says which of its images are the samples.
  dataset::CatalogueSettings& folder = request.probes.catalogue;
  if (!fs::is_directory(folder.location) || !dataset::has_manifest(folder.location))
    folder.layout = dataset::Layout::files;
  dataset::Reader probes(request.probes);
  probes.describe_files(to_standard_error());
  const match::Gallery gallery(request.gallery, request.threads, terminal_monitor());
  capture::ExtractionSettings extraction = request.gallery.extraction;
  extraction.input = request.input;
  const nlohmann::json report = match::identify(
      gallery, {std::move(probes), extraction, request.threads, terminal_monitor()}, as_text(request.claim));
  fmt::print("{}", request.output.write({report, match::identification_table(report), {}, true}));
}

}  // namespace

void add_identify(const Command& parent) {
  auto request = std::make_shared<IdentifyRequest>();
  const Command command =
      parent.subcommand("identify", "Name the finger in each image from a gallery", "people probes");
  command.text("GALLERY", &request->gallery.location,
               "An enrolment folder, or any set that veinfilesrc reads", true);
  command.text("PROBES", &request->probes.catalogue.location, "An image, or a folder of them at any depth",
               true);
  command.call("--claim", "NAME", "Verify that each probe is this finger, instead of searching them all",
               [request](const std::string& name) {
                 // A script's empty variable must not let in everyone who is enrolled.
                 if (name.empty()) throw Error(Error::Kind::settings, "--claim needs a name");
                 request->claim = name;
               });
  command.options(request->properties());
  command.on_run([request] { identify(*request); });
}

}  // namespace vein::cli
