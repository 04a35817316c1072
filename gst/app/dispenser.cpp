#include "app/dispenser.h"

#include "core/cores.h"
#include "core/parallel.h"
#include "core/pixel_loop.h"

namespace vein::app {
namespace {

constexpr std::size_t kGathered = 256;

Portion portion_of(Cursor::Item item, bool masks) {
  Device* const device = item.arrival.device();
  const OnDevice scope(device);
  Portion one{std::move(item.sample)};
  if (device != nullptr) {
    one.on_device = item.arrival.frame().picture;
  } else {
    one.on_host = item.arrival.pixels();
  }
  const auto [width, height] = item.arrival.size();
  if (masks) {
    one.masks = one.sample.labels ? stacked_masks(one.sample.labels->maps())
                                  : make_image({width, 3 * height}, Constant<std::uint8_t>{0});
  }
  return one;
}

}  // namespace

Dispenser::Dispenser(const Feed& feed, stream::Lane lane, std::int64_t epoch, int threads, bool masks)
    : cursor_(feed, lane, epoch, threads),
      planned_(feed.plan() != nullptr),
      threads_(threads_for(threads)),
      masks_(masks) {}

std::optional<Portion> Dispenser::next(const Attendant& attendant) {
  if (ready_.empty()) read_ahead(attendant);
  if (ready_.empty()) return std::nullopt;
  Portion one = std::move(ready_.front());
  ready_.pop_front();
  return one;
}

// A GPU's work is launched when its first result is taken, so a plan's samples are gathered before that.
void Dispenser::read_ahead(const Attendant& attendant) {
  std::vector<Cursor::Item> items;
  while (std::optional<Cursor::Item> item = cursor_.next(attendant)) {
    items.push_back(std::move(*item));
    if (items.back().arrival.device() == nullptr || !planned_ || items.size() == kGathered) break;
  }
  std::deque<Portion> portions(items.size());
  parallel_for(items.size(), std::min(threads_, static_cast<int>(items.size() / 16)),
               [&](std::size_t i) { portions[i] = portion_of(std::move(items[i]), masks_); });
  ready_ = std::move(portions);
}

}  // namespace vein::app
