#include "capture/captures.h"

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/error.h"
#include "core/opencv.h"

namespace vein::capture {
namespace {

constexpr std::uintmax_t kLargestFile = std::uintmax_t{256} << 20U;
// Larger captures are shrunk: fingers are learnt at about 150 pixels wide.
constexpr int kLargestKeptSide = 1024;

bool is_image(const fs::path& path) {
  static const std::set<std::string> endings{".bmp", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm"};
  std::string ending = path.extension().string();
  std::ranges::transform(ending, ending.begin(), [](unsigned char c) { return std::tolower(c); });
  return endings.contains(ending);
}

std::vector<fs::path> list_images(const fs::path& folder) {
  std::vector<fs::path> paths;
  try {
    std::set<fs::path> entered{fs::canonical(folder)};
    fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
    for (; entry != fs::end(entry); ++entry) {
      const bool hidden = entry->path().filename().string().starts_with('.');
      if (entry->is_directory()) {
        if (hidden || !entered.insert(fs::canonical(*entry)).second) entry.disable_recursion_pending();
      } else if (!hidden && is_image(*entry)) {
        paths.push_back(*entry);
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(Error::Kind::read, "cannot read the folder of captures {}: {}", folder.string(),
                error.code().message());
  }
  std::ranges::sort(paths);
  return paths;
}

// Empty if the file is no image of 8 or 16 bits.
cv::Mat decode(const fs::path& path) {
  cv::Mat image;
  try {
    std::string bytes = read_file(path, kLargestFile);
    image = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                         cv::IMREAD_GRAYSCALE | cv::IMREAD_ANYDEPTH);
  } catch (const std::exception&) {
    return {};
  }
  if (image.empty() || (image.depth() != CV_8U && image.depth() != CV_16U)) return {};
  const double shrink = static_cast<double>(kLargestKeptSide) / std::max(image.cols, image.rows);
  if (shrink < 1) {
    const cv::Size size(std::max(cvRound(image.cols * shrink), 1), std::max(cvRound(image.rows * shrink), 1));
    cv::resize(image, image, size, 0, 0, cv::INTER_NEAREST);
  }
  return image;
}

// Cameras put 8 to 16 bits in a 16-bit file. One dark image cannot tell how many, so the whole set decides.
double white_of_deep_images(const std::vector<cv::Mat>& images) {
  double white = 255;
  for (const cv::Mat& image : images) {
    double brightest = 0;
    if (image.depth() == CV_16U) cv::minMaxLoc(image, nullptr, &brightest);
    while (white < brightest) white = 4 * white + 3;
  }
  return white;
}

}  // namespace

Captures read_captures(const fs::path& folder, std::size_t most) {
  const std::vector<fs::path> all = list_images(folder);
  if (all.empty()) {
    throw Error(Error::Kind::input,
                "{} holds no image. Give a folder of BMP, PNG, JPEG, TIFF or PGM captures", folder.string());
  }
  std::vector<fs::path> paths;
  std::vector<cv::Mat> images;
  for (std::size_t i = 0, count = std::min(most, all.size()); i < count; ++i) {
    images.push_back(decode(paths.emplace_back(all[i * all.size() / count])));
  }

  Captures captures;
  captures.images = all.size();
  const double white = white_of_deep_images(images);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    cv::Mat image = std::move(images[i]);
    if (image.empty()) {
      captures.unreadable.push_back(paths[i]);
      continue;
    }
    if (image.depth() == CV_16U) image.convertTo(image, CV_8U, 255 / white);
    if (auto finger = find_finger(copy_of<std::uint8_t>(image))) {
      captures.fingers.push_back(std::move(*finger));
    } else {
      captures.without_finger.push_back(paths[i]);
    }
  }
  if (captures.fingers.empty()) {
    throw Error(Error::Kind::input,
                "found no finger in {}: of its images, {} cannot be read and {} show no finger. Give whole "
                "captures in which both edges of the finger are in view, not ROIs",
                folder.string(), captures.unreadable.size(), captures.without_finger.size());
  }
  return captures;
}

}  // namespace vein::capture
