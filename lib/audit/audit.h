// From surveys to the JSON that docs/audit.md describes.
#pragma once

#include "audit/survey.h"

namespace vein::audit {

struct Audit {
  Survey data;
  std::optional<Survey> reference;  // real fingers
  std::optional<Survey>
      trained_on;  // the real fingers that the renderer saw; the reference, if this is empty
  std::function<double(const Grey&)> brisque;

  nlohmann::json results() const;
  // On its page.
  bool shows_real_fingers() const { return data.real || (reference && reference->real); }
};

}  // namespace vein::audit
