// The CPU's loop over a per-pixel rule. The rule is compiled once for each instruction set, and the widest
// that the processor has is chosen at run time. All of them give the same bits.
#pragma once

#include "core/image.h"

namespace vein {

enum class Simd { baseline, avx2, avx512 };

// The widest set that the processor has, or a narrower one that the environment variable VEIN_SIMD names.
Simd simd_level();

namespace detail {

template <class Body>
[[gnu::always_inline]] inline void loop(Rect area, const Body& shared) {
  const Body body = shared;  // a local copy cannot alias the pixels, so it stays in registers
  for (int y = area.top; y < area.bottom; ++y) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#endif
    for (int x = area.left; x < area.right; ++x) body(x, y);
  }
}

template <class Body>
[[gnu::flatten]] void loop_baseline(Rect area, const Body& body) {
  loop(area, body);
}

#ifdef __x86_64__
template <class Body>
[[gnu::flatten, gnu::target("avx2")]] void loop_avx2(Rect area, const Body& body) {
  loop(area, body);
}

template <class Body>
[[gnu::flatten, gnu::target("avx512f,avx512bw,avx512vl,avx512dq")]] void loop_avx512(Rect area,
                                                                                     const Body& body) {
  loop(area, body);
}
#endif

}  // namespace detail

// Calls body(x, y) for each pixel, in no set order: no call may read what another writes.
template <class Body>
void for_each_pixel(Rect area, const Body& body) {
#ifdef __x86_64__
  const Simd level = simd_level();
  if (level == Simd::avx512) return detail::loop_avx512(area, body);
  if (level == Simd::avx2) return detail::loop_avx2(area, body);
#endif
  detail::loop_baseline(area, body);
}

template <class T, class Rule>
void fill(View<T> out, Rect area, const Rule& rule) {
  for_each_pixel(area, [out, rule](int x, int y) { out(x, y) = rule(x, y); });
}

// The pixels of a frame that lie within `reach` of `centre`, widened to whole vectors: a small rule costs
// less over a few more pixels than in a scalar tail.
Rect vector_area(Point centre, Point reach, Size frame);

// The image whose pixel (x, y) is rule(x, y).
template <class Rule>
auto make_image(Size size, const Rule& rule) {
  Image<decltype(rule(0, 0))> image(size);
  fill(image.view(), image.view().all(), rule);
  return image;
}

}  // namespace vein
