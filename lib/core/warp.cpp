#include "core/warp.h"

#include <ranges>

#include "core/pixel_loop.h"

namespace vein {
namespace {

struct UndoRoll {
  const float* centre;
  const float* half_width;
  int count;
  bool upright;
  float cosine, sine;

  VEIN_HOST_DEVICE Point operator()(Point p) const {
    const float along = upright ? p.y : p.x;
    const float across = upright ? p.x : p.y;
    const int i = static_cast<int>(limit(along + 0.5F, 0.0F, static_cast<float>(count - 1)));
    const float half = half_width[i];
    const float offset = across - centre[i];
    const float height_squared = half * half - offset * offset;
    const float rolled = centre[i] + offset * cosine - std::sqrt(greater(height_squared, 0.0F)) * sine;
    const float source = height_squared > 0 ? rolled : across;
    return {upright ? source : p.x, upright ? p.y : source};
  }
};

struct UndoSwirl {
  Point centre;
  Point semi_axes;
  float radians_at_rim;

  VEIN_HOST_DEVICE float angle_at(Point p) const {
    return radians_at_rim * length({(p.x - centre.x) / semi_axes.x, (p.y - centre.y) / semi_axes.y});
  }
  VEIN_HOST_DEVICE Point turned(Point p, float angle) const {
    const Point d = p - centre;
    const float c = std::cos(angle);
    const float s = std::sin(angle);
    return centre + Point{c * d.x + s * d.y, c * d.y - s * d.x};
  }
  VEIN_HOST_DEVICE Point operator()(Point p) const { return turned(p, -angle_at(p)); }
};

struct UndoEdge {
  Point last;
  bool repeat;

  VEIN_HOST_DEVICE Point operator()(Point p) const {
    constexpr float kNowhere = -1e6F;
    const Point inside{limit(p.x, 0.0F, last.x), limit(p.y, 0.0F, last.y)};
    const float overhang = greater(std::abs(p.x - inside.x), std::abs(p.y - inside.y));
    const bool blank = overhang > (repeat ? -0.01F * kNowhere : 0.5F);
    return {blank ? kNowhere : inside.x, blank ? kNowhere : inside.y};
  }
};

Affine undo(const Affine& affine) { return affine.inverse(); }

UndoRoll undo(const CylinderRoll& roll) {
  const Band& band = *roll.band;
  return {band.centre.data(),
          band.half_width.data(),
          static_cast<int>(band.centre.size()),
          band.upright,
          static_cast<float>(std::cos(radians(roll.degrees))),
          static_cast<float>(std::sin(radians(roll.degrees)))};
}

UndoSwirl undo(const Swirl& swirl) {
  return {swirl.centre, swirl.semi_axes, static_cast<float>(radians(swirl.degrees))};
}

UndoEdge undo(const FrameEdge& edge) { return {edge.size.centre() * 2.0F, edge.repeat}; }

// The swirl's angle is set by where a point lands, so going forward means solving for it, by bisection.
Point swirled(const Swirl& swirl, Point point) {
  const UndoSwirl rule = undo(swirl);
  float near = 0;
  float far =
      rule.radians_at_rim * length(point - swirl.centre) / std::min(swirl.semi_axes.x, swirl.semi_axes.y);
  for (int i = 0; i < 20; ++i) {
    const float middle = 0.5F * (near + far);
    (std::abs(middle) < std::abs(rule.angle_at(rule.turned(point, middle))) ? near : far) = middle;
  }
  return rule.turned(point, 0.5F * (near + far));
}

template <class Rule>
void move_places(Places& places, const Rule& rule) {
  for_each_pixel(places.x.view().all(), [xs = places.x.view(), ys = places.y.view(), rule](int x, int y) {
    const Point moved = rule(Point{xs(x, y), ys(x, y)});
    xs(x, y) = moved.x;
    ys(x, y) = moved.y;
  });
}

}  // namespace

std::vector<Point> outline_of(const Band& band) {
  std::vector<Point> edges;
  for (std::size_t i = 0; i < band.centre.size(); ++i) {
    if (band.half_width[i] == 0) continue;
    for (const float side : {-1.0F, 1.0F}) {
      const Point point{static_cast<float>(i), band.centre[i] + side * band.half_width[i]};
      edges.push_back(band.upright ? Point{point.y, point.x} : point);
    }
  }
  return edges;
}

Warp Warp::then(const Warp& next) const {
  Warp chain = *this;
  for (const Motion& motion : next.motions_) {
    Affine* const last = chain.empty() ? nullptr : std::get_if<Affine>(&chain.motions_.back());
    if (last != nullptr && std::holds_alternative<Affine>(motion)) {
      *last = last->then(std::get<Affine>(motion));
    } else {
      chain.motions_.push_back(motion);
    }
  }
  return chain;
}

bool Warp::moves_all_alike() const {
  return std::ranges::none_of(motions_,
                              [](const Motion& m) { return std::holds_alternative<CylinderRoll>(m); });
}

float Warp::magnification() const {
  float factor = 1;
  for (const Motion& motion : motions_) {
    if (const auto* affine = std::get_if<Affine>(&motion)) factor *= affine->magnification();
  }
  return factor;
}

Point Warp::forward(Point point) const {
  for (const Motion& motion : motions_) {
    if (const auto* affine = std::get_if<Affine>(&motion)) point = (*affine)(point);
    if (const auto* swirl = std::get_if<Swirl>(&motion)) point = swirled(*swirl, point);
  }
  return point;
}

Places Warp::backward(Rect area) const {
  const Size size{area.right - area.left, area.bottom - area.top};
  Places places{make_image(size, [area](int x, int) { return static_cast<float>(area.left + x); }),
                make_image(size, [area](int, int y) { return static_cast<float>(area.top + y); })};
  for (const Motion& motion : std::views::reverse(motions_)) {
    std::visit([&places](const auto& step) { move_places(places, undo(step)); }, motion);
  }
  return places;
}

}  // namespace vein
