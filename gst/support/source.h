#pragma once

#include "core/sample.h"
#include "stream/order.h"
#include "support/element.h"

namespace vein::gst {

// Makes a numbered run of frames, each of which can be made alone.
class Source : public Behaviour {
 public:
  // It gives nothing for a frame that is left out.
  using Job = std::function<std::optional<Frame>()>;

  static Glue glue_with(std::vector<Counter> counters);
  static Glue glue() { return glue_with({}); }

  virtual const stream::Playback& playback() const = 0;
  virtual std::int64_t frames() const = 0;
  // Empty if the frames do not say which finger they show.
  virtual std::optional<stream::Roster> roster() const = 0;
  // Whether the frames bring their own sizes. If not, downstream chooses one, and `job` is told.
  virtual bool own_sizes() const { return false; }
  // 0 unless the identities follow one another with this many samples each.
  virtual int samples_per_identity() const { return 0; }
  // Called on one thread. The jobs run on many at once, on the host.
  virtual Job job(stream::Order order, Size size) = 0;
};

// What a sink or an application may ask of a running source.
class SourceControl {
 public:
  virtual std::shared_ptr<const stream::Roster> roster() const = 0;
  virtual stream::Playback playback() const = 0;
  virtual int samples_per_identity() const = 0;
  // From now on, identities for which `done` is true are not made. It is called on the source's thread.
  virtual void skip_identities(std::function<bool(std::int64_t)> done) = 0;

  // From the next start or seek on, the source makes these frames in place of its own order.
  virtual void follow(stream::Itinerary itinerary) = 0;

 protected:
  ~SourceControl() = default;
};

}  // namespace vein::gst
