#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "capture/captures.h"
#include "scanner.h"

namespace vein::test {
namespace {

using namespace capture;

// The mean distance between found edges and true ones, in pixels.
float edge_error(const Band& found, const Frame& truth) {
  const Band exact = finger_band(truth.sample.labels.value().maps(), false);
  float sum = 0;
  for (std::size_t x = 0; x < exact.centre.size(); ++x) {
    sum += std::max(std::abs(found.centre.at(x) - exact.centre[x]),
                    std::abs(found.half_width.at(x) - exact.half_width[x]));
  }
  return sum / static_cast<float>(exact.centre.size());
}

TEST(FingerFinder, FindsEdgesAndJointsWhicheverWayTheFingerPoints) {
  for (int identity = 0; identity < 12; ++identity) {
    const Frame truth = fake_capture(identity);
    cv::Mat turned = as_mat(truth.picture.view()).clone();
    for (int quarter = 0; quarter < identity % 4; ++quarter)
      cv::rotate(turned.clone(), turned, cv::ROTATE_90_CLOCKWISE);
    const FoundFinger found = find_finger(copy_of<std::uint8_t>(turned)).value();
    EXPECT_EQ(largest_difference(found.picture, truth.picture), 0);
    EXPECT_LT(edge_error(found.band, truth), 1.5);
    const Landmarks exact = truth.sample.labels.value().landmarks();
    EXPECT_LT(length(found.proximal_joint - exact.proximal_joint), 0.25 * found.width);
    EXPECT_LT(length(found.distal_joint - exact.distal_joint), 0.25 * found.width);
  }
}

TEST(FingerFinder, CopesWithABrightBackgroundAndWithPartsOfTheRig) {
  const Frame truth = fake_capture(1);
  cv::Mat bright = as_mat(truth.picture.view()).clone();
  bright.setTo(250, as_mat(truth.sample.labels.value().maps().view()) == 0);
  EXPECT_LT(edge_error(find_finger(copy_of<std::uint8_t>(bright)).value().band, truth), 2.5);

  const cv::Mat rig = as_mat(truth.picture.view()).clone();
  rig.rowRange(40, 46) = 255;
  rig.rowRange(440, 444) = 255;
  EXPECT_LT(edge_error(find_finger(copy_of<std::uint8_t>(rig)).value().band, truth), 1.5);
}

TEST(FingerFinder, FindsNoneInABlankANoisyOrACroppedPicture) {
  EXPECT_FALSE(find_finger(Grey({640, 480}, 0)));
  EXPECT_FALSE(find_finger(Grey({1, 1}, 9)));
  EXPECT_FALSE(find_finger(random_picture({640, 480}, 1)));
  for (int identity = 0; identity < 10; ++identity) {
    EXPECT_FALSE(find_finger(Grey(fake_capture(identity).picture.read().part({20, 150, 620, 330}))))
        << identity;
  }
}

TEST(Captures, AnyDepthFormatAndLetterCaseGivesTheSameFinger) {
  const Frame truth = fake_capture(3);
  const cv::Mat grey = as_mat(truth.picture.view());
  cv::Mat colour;
  cv::cvtColor(grey, colour, cv::COLOR_GRAY2BGR);
  const auto deep = [&](double white) {
    cv::Mat image;
    grey.convertTo(image, CV_16U, white / 255);
    return image;
  };
  for (const auto& [name, image] : {std::pair{"a.BMP", grey},
                                    {"指.Png", colour},
                                    {"a.tiff", deep(65535)},
                                    {"a.pgm", deep(4095)},
                                    {"a.png", deep(1023)}}) {
    const TemporaryFolder folder;
    make_folders(folder / "deep/er");
    ASSERT_TRUE(cv::imwrite(folder / "deep/er" / name, image));
    std::ofstream(folder / "Thumbs.db") << "x";
    std::ofstream(folder / "._a.png") << "x";
    const Captures captures = read_captures(folder / "", 10);
    ASSERT_EQ(captures.images, 1) << name;
    EXPECT_EQ(largest_difference(captures.fingers.at(0).picture, truth.picture), 0) << name;
  }
}

TEST(Captures, BadFilesAreCountedAndAFolderWithNoFingerIsRefused) {
  const TemporaryFolder folder;
  EXPECT_CONTAINS(error_of([&] { read_captures(folder / "absent", 10); }), "absent");
  EXPECT_CONTAINS(error_of([&] { read_captures(folder / "", 10); }), "holds no image");
  std::ofstream(folder / "broken.png") << "not a picture";
  std::ofstream(folder / "empty.png") << "";
  cv::imwrite(folder / "blank.png", cv::Mat1b(100, 100, 7));
  fs::create_directory_symlink(folder / "", folder / "loop");
  EXPECT_CONTAINS(error_of([&] { read_captures(folder / "", 10); }), "2 cannot be read and 1 show no finger");
  cv::imwrite(folder / "finger.png", as_mat(fake_capture(0).picture.read()));
  EXPECT_EQ(read_captures(folder / "", 10).fingers.size(), 1);
}

TEST(Captures, EveryRealCaptureShowsAFinger) {
  const char* const data = std::getenv("VEIN_TEST_DATA");
  if (data == nullptr || !fs::exists(data)) GTEST_SKIP() << "VEIN_TEST_DATA names no folder of real captures";
  for (const auto& [set, count] : {std::pair{"mmcbnu", 52}, {"chen590", 40}}) {
    const Captures captures = read_captures(fs::path(data) / set, 100);
    EXPECT_EQ(captures.fingers.size(), count);
    for (const FoundFinger& finger : captures.fingers) {
      EXPECT_NEAR(finger.width, 270, 70);
      EXPECT_GT(finger.last - finger.first, 550);
    }
  }
}

}  // namespace
}  // namespace vein::test
