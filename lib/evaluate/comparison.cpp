#include "evaluate/comparison.h"

#include "image/opencv.h"
#include "image/pixel_loop.h"
#include "sample/roi.h"

namespace vein::evaluate {
namespace {

constexpr int kRows = kMatchSize.height - 2 * kSearchY;
constexpr int kColumns = kMatchSize.width - 2 * kSearchX;
static_assert(kRows == 64);

using Words = std::vector<std::uint64_t>;

// These matchers cannot leave pixels out, and would take the edge of a marked outside for a vein. So each row
// is mirrored into it.
Grey without_outside(GreyView roi) {
  Grey filled(roi);
  const auto shows = [](std::uint8_t level) { return level != kOutsideLevel; };
  for (int y = 0; y < roi.height; ++y) {
    const std::span<const std::uint8_t> row(roi.row(y), roi.width);
    const auto first = static_cast<int>(std::ranges::find_if(row, shows) - row.begin());
    const auto end =
        static_cast<int>(std::ranges::find_if(row.rbegin(), row.rend(), shows).base() - row.begin());
    for (int x = 0; x < roi.width && first < end; ++x) {
      if (x < first || x >= end)
        filled(x, y) = row[first + cv::borderInterpolate(x - first, end - first, cv::BORDER_REFLECT)];
    }
  }
  return filled;
}

Codes encode(const Matcher& matcher, GreyView roi) {
  if (roi.size() != kMatchSize) throw std::invalid_argument("matchers take ROIs of 240x80");
  const SerialOpenCv serial;
  return matcher.encode(without_outside(roi).view());
}

// Moves the window of every column and bit down by a row, so that it ends at row `y`.
void take_row(const Codes& codes, int y, int bits, Words& words) {
  const View<std::uint64_t> columns{words.data(), bits, codes.width(), bits};
  fill(columns, columns.all(), [columns, row = codes.view().row(y)](int bit, int x) {
    return columns(bit, x) << 1U | (row[x] >> static_cast<std::uint64_t>(bit) & 1U);
  });
}

[[gnu::always_inline]] inline int count_differences(const std::uint64_t* a, const Words& b) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < b.size(); ++i) count += std::popcount(a[i] ^ b[i]);
  return static_cast<int>(count);
}

#ifdef __x86_64__
[[gnu::target("avx512f,avx512vpopcntdq")]] int differences_avx512(const std::uint64_t* a, const Words& b) {
  return count_differences(a, b);
}

[[gnu::target("popcnt")]] int differences_popcnt(const std::uint64_t* a, const Words& b) {
  return count_differences(a, b);
}
#endif

int differences(const std::uint64_t* a, const Words& b) {
#ifdef __x86_64__
  static const Simd level = simd_level();
  if (level == Simd::avx512 && __builtin_cpu_supports("avx512vpopcntdq")) return differences_avx512(a, b);
  if (level != Simd::baseline) return differences_popcnt(a, b);
#endif
  return count_differences(a, b);
}

}  // namespace

Probe::Probe(const Matcher& matcher, GreyView roi) {
  const Codes codes = encode(matcher, roi);
  Words all(static_cast<std::size_t>(kMatchSize.width) * matcher.bits);
  for (int y = kSearchY; y < kSearchY + kRows; ++y) take_row(codes, y, matcher.bits, all);
  const std::ptrdiff_t margin = std::ptrdiff_t{kSearchX} * matcher.bits;
  words_.assign(all.begin() + margin, all.end() - margin);
  ones_ = differences(words_.data(), Words(words_.size()));
}

Enrolled::Enrolled(const Matcher& matcher, GreyView roi) : matcher_(&matcher) {
  const Codes codes = encode(matcher, roi);
  const Words blank(matcher.bits);
  Words window(kMatchSize.width * blank.size());
  for (int y = 0; y < kMatchSize.height; ++y) {
    take_row(codes, y, matcher.bits, window);
    if (y < kRows - 1) continue;
    words_.push_back(window);
    std::vector<int>& ones = ones_before_.emplace_back(1);
    for (std::size_t i = 0; i < window.size(); i += blank.size())
      ones.push_back(ones.back() + differences(&window[i], blank));
  }
}

float Enrolled::similarity(const Probe& probe, int dx, int dy) const {
  const std::size_t row = kSearchY + dy;
  const std::size_t column = kSearchX + dx;
  const int different = differences(&words_[row][column * matcher_->bits], probe.words_);
  const int most = matcher_->similarity == Similarity::hamming
                       ? kRows * kColumns * matcher_->bits
                       : probe.ones_ + ones_before_[row][column + kColumns] - ones_before_[row][column];
  return most > 0 ? 1 - static_cast<float>(different) / static_cast<float>(most) : 0;
}

float Enrolled::best_similarity(const Probe& probe) const {
  std::tuple<float, int, int> best{-1, 0, 0};
  const auto search = [&](Rect shifts, Size step) {
    for (int dy = std::max(shifts.top, -kSearchY); dy <= std::min(shifts.bottom, kSearchY);
         dy += step.height) {
      for (int dx = std::max(shifts.left, -kSearchX); dx <= std::min(shifts.right, kSearchX);
           dx += step.width) {
        best = std::max(best, {similarity(probe, dx, dy), dx, dy});
      }
    }
  };
  search({-kSearchX, -kSearchY, kSearchX, kSearchY}, {4, 2});
  const auto [coarse, x, y] = best;
  search({x - 2, y - 1, x + 2, y + 1}, {1, 1});
  return std::get<0>(best);
}

Scorer scorer_of(const Matcher& matcher) {
  return {matcher.name, kMatchSize, 0,
          [&matcher](const Grey& roi, bool /*search*/) { return Probe(matcher, roi.view()); },
          [&matcher](const Grey& roi) {
            return [enrolled = Enrolled(matcher, roi.view())](const std::any& any, bool search) {
              const auto& probe = std::any_cast<const Probe&>(any);
              return Similarities{enrolled.similarity(probe), search ? enrolled.best_similarity(probe) : NAN};
            };
          }};
}

}  // namespace vein::evaluate
