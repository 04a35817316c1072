// From a frame to its upright, grey-normalised ROI (SVSG section 3.2.1).
#pragma once

#include "base/property.h"
#include "capture/finder.h"
#include "capture/normalisation.h"
#include "capture/tip.h"
#include "sample/sample.h"

namespace vein::capture {

enum class Input { automatic, frames, rois };

struct ExtractionSettings {
  Tip tip = Tip::automatic;
  Input input = Input::automatic;
  Normalisation normalise = Normalisation::flatten;
  double misalignment = 1.0;
  std::string ranges;
  std::string finder = kShipped;

  Properties properties() {
    return {
        {"tip",
         Choice(&tip, {"auto", "right", "left", "up", "down", "narrower"}),
         {},
         "Where fingertips point; auto is right for a lying finger and up for an upright one, and with "
         "narrower "
         "the finder judges each shot"},
        {"input",
         Choice(&input, {"auto", "frames", "rois"}),
         {},
         "Whether the images are whole frames or already ROIs; auto decides once for a set or a stream"},
        {"normalise",
         Choice(&normalise, {kNormalisationNames.begin(), kNormalisationNames.end()}),
         {},
         "flatten divides the light out; stretch spreads the grey levels over 0 to 255"},
        {"misalignment",
         &misalignment,
         {0, 10},
         "Size of the random error with which an ROI is cut from labels, as the finder's would be; 0 cuts it "
         "exactly"},
        {"ranges",
         &ranges,
         {},
         "Fix values of that error, or give them ranges, as in roi.angle=2,roi.along=-0.1:0.1"},
        finder_property(&finder),
    };
  }
};

struct Extracted {
  Frame roi;
  Finder::Result search;  // if the finger was searched for

  bool found() const { return roi.picture.width() > 0; }
};

// By its labels, or by being one.
bool says_where_its_roi_is(const Sample& sample);

// The picture is empty if the frame shows no finger. It guesses nothing: unless `input` is rois, the finger
// is searched for.
Extracted extract_roi(const ExtractionSettings& settings, const Finder& finder, Frame frame, Size size,
                      const Executor& on = kHost);

}  // namespace vein::capture
