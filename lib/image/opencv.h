#pragma once

#include <opencv2/core.hpp>
#include <type_traits>

#include "image/image.h"

namespace vein {

// The matrix borrows the pixels. OpenCV has no read-only matrix, so do not write through one made from const.
template <class T>
cv::Mat as_mat(View<T> view) {
  using Pixel = std::remove_const_t<T>;
  return {view.height, view.width, cv::DataType<Pixel>::type, const_cast<Pixel*>(view.data),
          view.stride * sizeof(T)};
}

template <class T>
Image<T> copy_of(const cv::Mat& mat) {
  CV_Assert(mat.type() == cv::DataType<T>::type);
  return Image<T>(View<const T>{mat.ptr<T>(), mat.cols, mat.rows, static_cast<int>(mat.step1())});
}

// For OpenCV's work on small pictures. It keeps that work on the calling thread, as OpenMP's helper threads
// would spin on every other core between two pictures, and cv::setNumThreads would change the whole process.
// It also turns Intel's IPP off, which on other processors asks for the processor's name in each call. In a
// virtual machine that costs more than the work does.
class SerialOpenCv {
 public:
  SerialOpenCv();
  SerialOpenCv(const SerialOpenCv&) = delete;
  SerialOpenCv& operator=(const SerialOpenCv&) = delete;
  ~SerialOpenCv();

 private:
  bool ipp_before_ = cv::ipp::useIPP();
  int levels_before_;
};

inline cv::Matx23f as_matrix(const Affine& a) { return {a.xx, a.xy, a.x0, a.yx, a.yy, a.y0}; }

}  // namespace vein
