// For work that the compiler cannot vectorise by itself. The body is written once over a vector of any width,
// and must give the same result at every width.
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

constexpr int kWidestVector = 64;

namespace detail {

template <class Body>
[[gnu::flatten]] void vectors_baseline(const Body& body) {
  body(std::integral_constant<int, 16>());
}

#ifdef __x86_64__
template <class Body>
[[gnu::flatten, gnu::target("avx2")]] void vectors_avx2(const Body& body) {
  body(std::integral_constant<int, 32>());
}

template <class Body>
[[gnu::flatten, gnu::target("avx512f,avx512bw,avx512vl,avx512dq")]] void vectors_avx512(const Body& body) {
  body(std::integral_constant<int, kWidestVector>());
}
#endif

}  // namespace detail

// Calls body(bytes), compiled for the widest instruction set; `bytes` is its vector's size, as a constant.
template <class Body>
void with_vectors(const Body& body) {
#ifdef __x86_64__
  const Simd level = simd_level();
  if (level == Simd::avx512) return detail::vectors_avx512(body);
  if (level == Simd::avx2) return detail::vectors_avx2(body);
#endif
  detail::vectors_baseline(body);
}

}  // namespace vein
