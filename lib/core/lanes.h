// For work that the compiler cannot vectorise by itself. A body for `with_vectors` is written once over a
// vector of any width, and must give the same result at every width.
#pragma once

#include <cstring>

#include "core/pixel_loop.h"

namespace vein {

template <class T, int kBytes>
struct Lanes {
  using Vector [[gnu::vector_size(kBytes)]] = T;
  static constexpr int kCount = kBytes / sizeof(T);

  Vector v;

  static Lanes all(T value) { return {Vector{} + value}; }
  static Lanes load(const T* from) {
    Lanes lanes;
    std::memcpy(&lanes.v, from, kBytes);
    return lanes;
  }
  void store(T* to) const { std::memcpy(to, &v, kBytes); }

  friend Lanes operator+(const Lanes& a, const Lanes& b) { return {a.v + b.v}; }
  friend Lanes operator-(const Lanes& a, const Lanes& b) { return {a.v - b.v}; }
  friend Lanes operator*(const Lanes& a, const Lanes& b) { return {a.v * b.v}; }
  friend Lanes least(const Lanes& a, const Lanes& b) { return {a.v < b.v ? a.v : b.v}; }
};

}  // namespace vein
