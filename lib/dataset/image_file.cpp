#include "dataset/image_file.h"

#include <opencv2/imgcodecs.hpp>

#include "core/depth.h"
#include "core/error.h"
#include "core/opencv.h"
#include "dataset/text.h"

namespace vein::dataset {

bool is_image(const fs::path& path) {
  static const Pattern ending(R"(\.(bmp|png|jpe?g|tiff?|pgm)$)");
  return ending.finds(as_text(path.extension()));
}

Grey decode_image(std::string_view bytes, const std::string& name, const std::function<int(int)>& bits) {
  cv::Mat image;
  try {
    image = cv::imdecode(cv::_InputArray(bytes.data(), static_cast<int>(bytes.size())),
                         cv::IMREAD_GRAYSCALE | cv::IMREAD_ANYDEPTH);
  } catch (const cv::Exception&) {
    image.release();
  }
  if (image.empty()) throw Error(Error::Kind::read, "{} is damaged, or is not an image", name);
  if (std::max(image.cols, image.rows) > kMaxSide) {
    throw Error(Error::Kind::read, "{} is {}x{}, above the limit of {} pixels a side", name, image.cols,
                image.rows, kMaxSide);
  }
  if (image.type() == CV_8U) return copy_of<std::uint8_t>(image);
  if (image.type() != CV_16U)
    throw Error(Error::Kind::read, "{} does not hold unsigned pixels of 8 or 16 bits", name);
  const DeepView deep{image.ptr<std::uint16_t>(), image.cols, image.rows, static_cast<int>(image.step1())};
  return to_eight_bits(deep, bits(bits_used(deep)));
}

}  // namespace vein::dataset
