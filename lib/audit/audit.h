// From surveys to the JSON that cli/audit.cpp describes.
#pragma once

#include "audit/set_summary.h"

namespace vein::audit {

struct Audit {
  SetSummary data;
  std::optional<SetSummary> reference;  // real fingers
  std::optional<SetSummary>
      trained_on;  // the real fingers that the renderer saw; the reference, if this is empty
  std::function<double(const Grey&)> brisque;

  nlohmann::json results(int threads) const;
  // Whether it shows a real finger, or names one.
  bool is_personal() const {
    return data.personal || (reference && reference->personal) || (trained_on && trained_on->personal);
  }
};

}  // namespace vein::audit
