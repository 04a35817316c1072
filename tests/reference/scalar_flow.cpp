#include "reference/scalar_flow.h"

#include <climits>
#include <vector>

namespace vein::test {
namespace {

using namespace flow;

// `depth` values for each pixel.
template <class T>
struct Field {
  Field(Size field_size, int field_depth)
      : size(field_size),
        depth(field_depth),
        values(static_cast<std::size_t>(size.width) * size.height * depth) {}

  T* at(int x, int y) { return &values[(static_cast<std::size_t>(y) * size.width + x) * depth]; }
  bool holds(int x, int y) const { return x >= 0 && x < size.width && y >= 0 && y < size.height; }

  Size size;
  int depth;
  std::vector<T> values;
};

using Descriptors = Field<std::uint8_t>;

template <class Body>
void each_pixel(Size size, const Body& body) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) body(x, y);
  }
}

Field<int> pool(Field<int> bands, int dx, int dy) {
  Field<int> pooled(bands.size, kOrientations);
  each_pixel(bands.size, [&](int x, int y) {
    for (int step = 1 - kCell; step < kCell; ++step) {
      if (!bands.holds(x + step * dx, y + step * dy)) continue;
      for (int k = 0; k < kOrientations; ++k)
        pooled.at(x, y)[k] += (kCell - std::abs(step)) * bands.at(x + step * dx, y + step * dy)[k];
    }
  });
  return pooled;
}

Descriptors describe(GreyView picture) {
  constexpr int kBorder = 8;
  constexpr std::array<int, kOrientations> kCosines{256, 181, 0, -181, -256, -181, 0, 181};
  const auto level = [&](int x, int y) -> int {
    return picture(std::clamp(x - kBorder, 0, picture.width - 1),
                   std::clamp(y - kBorder, 0, picture.height - 1));
  };
  Field<int> bands({picture.width + 2 * kBorder, picture.height + 2 * kBorder}, kOrientations);
  each_pixel(bands.size, [&](int x, int y) {
    const int dx = level(x + 1, y) - level(x - 1, y);
    const int dy = level(x, y + 1) - level(x, y - 1);
    for (int k = 0; k < kOrientations; ++k)
      bands.at(x, y)[k] = std::max(dx * kCosines[k] + dy * kCosines[(k + 6) % 8], 0) / 256;
  });
  Field<int> cells = pool(pool(std::move(bands), 1, 0), 0, 1);

  Descriptors descriptors(picture.size(), kDescriptorBytes);
  each_pixel(picture.size(), [&](int x, int y) {
    std::array<int, kDescriptorBytes> values{};
    std::int64_t energy = 0;
    for (int i = 0; i < kDescriptorBytes; ++i) {
      values[i] = cells.at(x + kBorder - 4 + i / 8 % 4 * kCell, y + kBorder - 4 + i / 32 * kCell)[i % 8];
      energy += static_cast<std::int64_t>(values[i]) * values[i];
    }
    const float scale = 255 / std::sqrt(static_cast<float>(energy) + kFlatEnergy);
    for (int i = 0; i < kDescriptorBytes; ++i)
      descriptors.at(x, y)[i] = static_cast<std::uint8_t>(static_cast<float>(values[i]) * scale);
  });
  return descriptors;
}

Descriptors halve(Descriptors& whole) {
  Descriptors half({(whole.size.width + 1) / 2, (whole.size.height + 1) / 2}, kDescriptorBytes);
  each_pixel(half.size, [&](int x, int y) {
    const int right = std::min(2 * x + 1, whole.size.width - 1);
    const int below = std::min(2 * y + 1, whole.size.height - 1);
    const std::array in{whole.at(2 * x, 2 * y), whole.at(right, 2 * y), whole.at(2 * x, below),
                        whole.at(right, below)};
    for (int i = 0; i < kDescriptorBytes; ++i)
      half.at(x, y)[i] = (in[0][i] + in[1][i] + in[2][i] + in[3][i] + 2) / 4;
  });
  return half;
}

template <int kReach>
class Level {
 public:
  Level(Descriptors& first, Descriptors& second, Field<int> guess, double gamma)
      : guess_(std::move(guess)),
        data_(first.size, kLabels * kLabels),
        range_(first.size, 2),
        heard_(first.size, 8) {
    std::vector<int> inside;
    each_pixel(first.size, [&](int x, int y) {
      for (int label = 0; label < kLabels * kLabels; ++label) {
        const int to_x = x + guess_.at(x, y)[0] + label % kLabels - kReach;
        const int to_y = y + guess_.at(x, y)[1] + label / kLabels - kReach;
        data_.at(x, y)[label] = INT_MAX;
        if (!second.holds(to_x, to_y)) continue;
        const std::uint8_t* const a = first.at(x, y);
        const std::uint8_t* const b = second.at(to_x, to_y);
        int sum = 0;
        for (int i = 0; i < kDescriptorBytes; ++i) sum += std::abs(a[i] - b[i]);
        data_.at(x, y)[label] = inside.emplace_back(sum);
      }
      for (int i = 0; i < 2 * kLabels; ++i) {
        range_.at(x, y)[i / kLabels][i % kLabels] =
            static_cast<int>(gamma * std::abs(guess_.at(x, y)[i / kLabels] + i % kLabels - kReach));
      }
    });
    const auto middle = inside.begin() + (std::ssize(inside) - 1) / 2;
    std::ranges::nth_element(inside, middle);
    for (int& cost : data_.values) cost = std::min(cost, inside.empty() ? 0 : *middle);
  }

  Field<int> solve(int iterations) {
    const Size size = guess_.size;
    for (int i = 0; i < iterations; ++i) {
      for (int step = 0; step < 2 * size.height; ++step)
        send_row(i % 2 == 0 ? step / 2 : size.height - 1 - step / 2, step % 2);
    }
    Field<int> flow = guess_;
    each_pixel(size, [&](int x, int y) {
      for (int layer = 0; layer < 2; ++layer) {
        const Costs costs = belief(x, y, layer);
        flow.at(x, y)[layer] += static_cast<int>(std::ranges::min_element(costs) - costs.begin()) - kReach;
      }
    });
    return flow;
  }

 private:
  static constexpr int kLabels = 2 * kReach + 1;
  using Costs = std::array<int, kLabels>;

  Costs within(int x, int y, int layer) {
    Costs sum = range_.at(x, y)[layer];
    for (int side = 0; side < 4; ++side) {
      for (int label = 0; label < kLabels; ++label) sum[label] += heard_.at(x, y)[4 * layer + side][label];
    }
    return sum;
  }

  Costs belief(int x, int y, int layer) {
    const Costs other = within(x, y, 1 - layer);
    const int* const data = data_.at(x, y);
    Costs sum = within(x, y, layer);
    for (int own = 0; own < kLabels; ++own) {
      int best = INT_MAX;
      for (int label = 0; label < kLabels; ++label) {
        best =
            std::min(best, other[label] + data[layer == 0 ? label * kLabels + own : own * kLabels + label]);
      }
      sum[own] += best;
    }
    return sum;
  }

  // The truncated distance transform, read at the neighbour's labels.
  static Costs message(Costs costs, int offset) {
    for (int label = 1; label < kLabels; ++label)
      costs[label] = std::min(costs[label], costs[label - 1] + kAlpha);
    for (int label = kLabels - 2; label >= 0; --label)
      costs[label] = std::min(costs[label], costs[label + 1] + kAlpha);
    const int ceiling = std::ranges::min(costs) + kLargestJump;
    Costs sent;
    for (int label = 0; label < kLabels; ++label) {
      const int nearest = std::clamp(label - offset, 0, kLabels - 1);
      sent[label] = std::min(costs[nearest] + kAlpha * std::abs(label - offset - nearest), ceiling);
    }
    const int lowest = std::ranges::min(sent);
    for (int& cost : sent) cost -= lowest;
    return sent;
  }

  void send_row(int y, int layer) {
    constexpr std::array<Displacement, 4> kTowards{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
    outgoing_.clear();
    for (int x = 0; x < guess_.size.width; ++x) {
      const Costs known = belief(x, y, layer);
      for (int side = 0; side < 4; ++side) {
        const int to_x = x + kTowards[side].x;
        const int to_y = y + kTowards[side].y;
        if (!guess_.holds(to_x, to_y)) continue;
        Costs costs = known;
        for (int label = 0; label < kLabels; ++label)
          costs[label] -= heard_.at(x, y)[4 * layer + side][label];
        const int opposite = side % 2 == 0 ? side + 1 : side - 1;
        outgoing_.emplace_back(&heard_.at(to_x, to_y)[4 * layer + opposite],
                               message(costs, guess_.at(x, y)[layer] - guess_.at(to_x, to_y)[layer]));
      }
    }
    for (const auto& [place, costs] : outgoing_) *place = costs;
  }

  Field<int> guess_;
  Field<int> data_;
  Field<Costs> range_;
  Field<Costs> heard_;
  std::vector<std::pair<Costs*, Costs>> outgoing_;
};

}  // namespace

Flow scalar_sift_flow(GreyView first, GreyView second) {
  std::vector<Descriptors> from;
  std::vector<Descriptors> to;
  for (int level = 0; level < kLevels; ++level) {
    from.push_back(level == 0 ? describe(first) : halve(from.back()));
    to.push_back(level == 0 ? describe(second) : halve(to.back()));
  }
  Field<int> found =
      Level<kTopWindow>(from.back(), to.back(), {from.back().size, 2}, std::ldexp(kGamma, kLevels - 1))
          .solve(kTopIterations);
  for (int level = kLevels - 2; level >= 0; --level) {
    Field<int> guess(from[level].size, 2);
    each_pixel(guess.size, [&](int x, int y) {
      for (int layer = 0; layer < 2; ++layer) guess.at(x, y)[layer] = 2 * found.at(x / 2, y / 2)[layer];
    });
    found = Level<kWindow>(from[level], to[level], std::move(guess), std::ldexp(kGamma, level))
                .solve(kIterations);
  }
  Flow flow(first.size());
  each_pixel(flow.size(), [&](int x, int y) { flow(x, y) = {found.at(x, y)[0], found.at(x, y)[1]}; });
  return flow;
}

}  // namespace vein::test
