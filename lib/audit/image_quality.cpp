#include "audit/image_quality.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/quality/qualitybrisque.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "image/opencv.h"

namespace vein::audit {
namespace {

// The mean over pixels of their mean difference from their neighbours.
double local_contrast(const cv::Mat1f& levels) {
  double sum = 0;
  const cv::Rect all({}, levels.size());
  for (int y = 0; y < levels.rows; ++y) {
    for (int x = 0; x < levels.cols; ++x) {
      double differences = 0;
      int neighbours = 0;
      for (const cv::Point& near : {cv::Point(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        if (!all.contains(near)) continue;
        differences += std::abs(levels(y, x) - levels(near));
        ++neighbours;
      }
      sum += differences / std::max(neighbours, 1);
    }
  }
  return sum / all.area();
}

// A row for each patch that has texture. NIQE's features are BRISQUE's.
cv::Mat1d patch_features(const Grey& picture) {
  constexpr int kPatch = 50;
  cv::Mat1d rows;
  for (int y = 0; y + kPatch <= picture.height(); y += kPatch) {
    for (int x = 0; x + kPatch <= picture.width(); x += kPatch) {
      cv::Mat features;
      cv::quality::QualityBRISQUE::computeFeatures(
          as_mat(picture.view().part({x, y, x + kPatch, y + kPatch})).clone(), features);
      if (cv::checkRange(features)) rows.push_back(cv::Mat1d(features));
    }
  }
  return rows;
}

// Leaves both empty if there are too few rows.
void fit_gaussian(const cv::Mat1d& rows, cv::Mat1d& mean, cv::Mat1d& covariance) {
  if (rows.rows < 2) return;
  cv::calcCovarMatrix(rows, covariance, mean, cv::COVAR_NORMAL | cv::COVAR_ROWS);
  covariance /= rows.rows - 1;
}

}  // namespace

double global_contrast_factor(const Grey& picture) {
  cv::Mat1f linear = as_mat(picture.view());
  cv::pow(linear / 255, 2.2, linear);
  double factor = 0;
  for (int level = 1; const int pixels : {1, 2, 4, 8, 16, 25, 50, 100, 200}) {
    cv::Mat1f coarse;
    cv::resize(linear, coarse, {std::max(linear.cols / pixels, 1), std::max(linear.rows / pixels, 1)}, 0, 0,
               cv::INTER_AREA);
    cv::sqrt(coarse, coarse);
    const double share = level++ / 9.0;
    factor += ((-0.406385 * share + 0.334573) * share + 0.0877526) * 100 * local_contrast(coarse);
  }
  return factor;
}

double entropy(const Grey& picture) {
  std::array<double, 256> shares{};
  const cv::Mat1b levels = as_mat(picture.view());
  for (const std::uint8_t level : levels) shares.at(level) += 1.0 / static_cast<double>(levels.total());
  double bits = 0;
  for (const double share : shares) bits -= share > 0 ? share * std::log2(share) : 0;
  return bits;
}

double tenengrad(const Grey& picture) {
  cv::Mat1f along;
  cv::Mat1f across;
  cv::Sobel(as_mat(picture.view()), along, CV_32F, 1, 0);
  cv::Sobel(as_mat(picture.view()), across, CV_32F, 0, 1);
  cv::magnitude(along, across, along);
  return cv::mean(along)[0];
}

Niqe::Niqe(const std::vector<Grey>& reference, int threads) {
  cv::Mat1d rows;
  parallel_in_order(
      reference.size(), threads,
      [&](std::size_t i) {
        const SerialOpenCv serial;
        return patch_features(reference[i]);
      },
      [&](std::size_t /*i*/, const cv::Mat1d& more) { rows.push_back(more); });
  fit_gaussian(rows, mean_, covariance_);
}

double Niqe::operator()(const Grey& picture) const {
  cv::Mat1d mean;
  cv::Mat1d covariance;
  fit_gaussian(patch_features(picture), mean, covariance);
  if (mean.empty() || mean_.empty()) return NAN;
  return cv::Mahalanobis(mean, mean_, cv::Mat((covariance + covariance_) / 2).inv(cv::DECOMP_SVD));
}

std::function<double(const Grey&)> load_brisque(const fs::path& folder) {
  const fs::path model = folder / "brisque_model_live.yml";
  const fs::path range = folder / "brisque_range_live.yml";
  const Error failure(Error::Kind::read,
                      "BRISQUE needs {} and {} as they come in opencv_contrib, under modules/quality/samples",
                      model.string(), range.string());
  if (!fs::is_regular_file(model) || !fs::is_regular_file(range)) throw Error(failure);
  try {
    return [brisque = cv::quality::QualityBRISQUE::create(model, range)](const Grey& picture) {
      return brisque->compute(as_mat(picture.view()))[0];
    };
  } catch (const cv::Exception&) {
    throw Error(failure);
  }
}

}  // namespace vein::audit
