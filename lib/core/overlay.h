#pragma once

#include "core/property.h"
#include "core/sample.h"

namespace vein {

struct OverlaySettings {
  bool veins = true;
  bool finger = true;
  bool joints = true;
  bool landmarks = true;
  bool roi = true;
  bool caption = true;

  Properties properties() {
    return {
        {"veins", &veins, {}, "Outline the vein mask"},
        {"finger", &finger, {}, "Outline the finger mask"},
        {"joints", &joints, {}, "Outline the joint mask, dotted"},
        {"landmarks", &landmarks, {}, "Mark the root, the joints and the tip"},
        {"roi", &roi, {}, "Draw the region of interest"},
        {"caption", &caption, {}, "Write the sample's name and what was done to it"},
    };
  }
};

Frame overlay(const OverlaySettings& settings, Frame frame);

}  // namespace vein
