#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/block.h"
#include "core/geometry.h"

namespace vein {

// The longest side of a frame, in pixels.
constexpr int kMaxSide = 8192;

// Borrowed pixels; the stride counts elements.
template <class T>
struct View {
  T* data = nullptr;
  int width = 0;
  int height = 0;
  int stride = 0;

  VEIN_HOST_DEVICE T* row(int y) const { return data + static_cast<std::ptrdiff_t>(y) * stride; }
  VEIN_HOST_DEVICE T& operator()(int x, int y) const { return row(y)[x]; }
  // For places that differ from pixel to pixel: a 32-bit offset lets the compiler gather.
  VEIN_HOST_DEVICE T gather(int x, int y) const { return data[y * stride + x]; }

  Size size() const { return {width, height}; }
  Rect all() const { return {0, 0, width, height}; }
  View part(Rect r) const { return {row(r.top) + r.left, r.right - r.left, r.bottom - r.top, stride}; }
  operator View<const T>() const { return {data, width, height, stride}; }
};

// Owned pixels. Rows are padded to four bytes, as GStreamer pads GRAY8, so that a buffer can wrap an image.
template <class T>
class Image {
 public:
  Image() = default;

  // The pixels are left uninitialised.
  explicit Image(Size size) : size_(size), block_(allocate_block(count() * sizeof(T) + kSlack)) {
    std::fill_n(block_.get() + count() * sizeof(T), kSlack, std::byte{});
    if (stride() == size.width) return;
    for (int y = 0; y < size.height; ++y) std::fill(view().row(y) + size.width, view().row(y + 1), T{});
  }

  Image(Size size, T value) : Image(size) {
    for (int y = 0; y < size.height; ++y) std::fill_n(view().row(y), size.width, value);
  }

  explicit Image(View<const T> pixels) : Image(pixels.size()) {
    for (int y = 0; y < pixels.height; ++y) std::copy_n(pixels.row(y), pixels.width, view().row(y));
  }

  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }

  View<T> view() { return {reinterpret_cast<T*>(block_.get()), size_.width, size_.height, stride()}; }
  View<const T> view() const { return read(); }
  View<const T> read() const {
    return {reinterpret_cast<const T*>(block_.get()), size_.width, size_.height, stride()};
  }

  T& operator()(int x, int y) { return view()(x, y); }
  const T& operator()(int x, int y) const { return view()(x, y); }

  // Every row with its padding, which is zero.
  std::span<const T> elements() const { return {read().data, count()}; }

 private:
  // Lets a sampler load a whole word at the last pixel.
  static constexpr std::size_t kSlack = 4;

  int stride() const { return sizeof(T) == 1 ? (size_.width + 3) / 4 * 4 : size_.width; }
  std::size_t count() const { return static_cast<std::size_t>(stride()) * size_.height; }

  Size size_;
  Block block_;
};

using Grey = Image<std::uint8_t>;
using GreyView = View<const std::uint8_t>;
using Plane = Image<float>;
using PlaneView = View<const float>;

}  // namespace vein
