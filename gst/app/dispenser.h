// A cursor's samples, in the form that a trainer takes.
#pragma once

#include <deque>

#include "app/feed.h"

namespace vein::app {

struct Portion {
  Sample sample;
  // The picture is in one of these.
  gst::Arrival::Pixels on_host;
  Grey on_device;
  Grey masks;  // one below the other, where the picture is
};

class Dispenser {
 public:
  Dispenser(const Feed& feed, stream::Lane lane, std::int64_t epoch, int threads, bool masks);

  // Whether `next` has a sample without waiting.
  bool ready() const { return !ready_.empty(); }
  // Empty at the end.
  std::optional<Portion> next(const Attendant& attendant);

 private:
  void read_ahead(const Attendant& attendant);

  Cursor cursor_;
  bool planned_;
  int threads_;
  bool masks_;
  std::deque<Portion> ready_;
};

}  // namespace vein::app
