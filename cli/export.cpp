// Both models have opset 18. They take 8-bit grey pictures of any size as (height, width), and hold their
// own resizing and normalisation.
//
// The matcher takes `a` and `b`, two lying ROIs with 128 outside the finger, and gives their `score`. That
// is within 0.01 of ours for normalised ROIs, and within 0.04 for others. Unlike ours, it is not 0 for an
// ROI that has no veins or is overexposed. The metadata has the default `threshold` for up to five enrolled
// images, `threshold_for_10` and `threshold_for_100`. Each further factor of ten adds the same step.
//
// The finder takes a `view`: a lying frame, or a close view of the finger. A close view is centred on the
// finger's axis, and is 5.33 finger widths long and 2 high. It gives these:
//
// - `maps` (2, 32, 64): the chance of the finger, and of its middle half.
// - `joints` (2, 64): the chance of each column of a close view for the left and the right joint.
// - `verdicts`: the chances that the picture is an ROI, that a finger lies on a close view's middle line,
//   and that its tip is to the right.

#include <fmt/format.h>

#include "commands.h"
#include "export/models.h"

namespace vein::cli {

void add_export(const Command& parent) {
  struct Request {
    std::string model;
    std::string output;
  };
  auto request = std::make_shared<Request>();
  const Command command =
      parent.subcommand("export", "Write the finder or the matcher as ONNX", "matcher -o matcher.onnx");
  command.text("MODEL", &request->model, "finder or matcher for a shipped one, or a file from `vein train`",
               true);
  command.text("-o,--output", &request->output, "The file to write (.onnx)", true);
  command.on_run([request] {
    onnx::export_model(request->model, request->output);
    fmt::print("Wrote {}\n", request->output);
  });
}

}  // namespace vein::cli
