// The measures of FVeinSyn's quality table.
#pragma once

#include <functional>
#include <opencv2/core.hpp>

#include "base/file.h"
#include "image/image.h"

namespace vein::audit {

// Matković et al., 2005.
double global_contrast_factor(const Grey& picture);

// Of the grey levels, in bits.
double entropy(const Grey& picture);

// The mean size of the Sobel gradient.
double tenengrad(const Grey& picture);

// Mittal et al., 2013, with `reference` in place of their natural photographs, and with all patches of 50
// pixels.
class Niqe {
 public:
  explicit Niqe(const std::vector<Grey>& reference, int threads = 1);

  // NaN if the picture or the reference has no texture.
  double operator()(const Grey& picture) const;

 private:
  cv::Mat1d mean_;
  cv::Mat1d covariance_;
};

// OpenCV's, with the files brisque_model_live.yml and brisque_range_live.yml of `folder`.
std::function<double(const Grey&)> load_brisque(const fs::path& folder);

}  // namespace vein::audit
