#pragma once

#include "core/sample.h"
#include "support/element.h"

namespace vein::gst {

// Makes a numbered run of frames, each of which can be made alone. Its identities follow one another, with
// the same number of samples each.
class Source : public Behaviour {
 public:
  static Glue glue();

  virtual bool live() const = 0;
  virtual std::int64_t frames() const = 0;
  virtual int samples_per_identity() const = 0;
  virtual std::int64_t identity_of(std::int64_t frame) const = 0;
  // Called on one thread. The jobs run on many at once.
  virtual std::function<Frame()> job(std::int64_t frame, Size size) = 0;
};

// What a sink may ask of a running source.
class SourceControl {
 public:
  virtual int samples_per_identity() const = 0;
  // From now on, identities for which `done` is true are not made. It is called on the source's thread.
  virtual void skip_identities(std::function<bool(std::int64_t)> done) = 0;

 protected:
  ~SourceControl() = default;
};

}  // namespace vein::gst
