#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/sample.h"
#include "support/ref.h"

namespace vein::cli {

// A chain of elements. It is built element by element, so that no name or value is ever parsed as a pipeline.
class Pipeline {
 public:
  // `before` is a launch line that feeds the chain.
  explicit Pipeline(const std::vector<const char*>& factories, const std::string& before = "");
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  // Sets a property on every element that `factory` made. `value` is read as gst-launch-1.0 reads it.
  void set(const std::string& factory, const std::string& property, const std::string& value);
  // The sum of a numeric property over the elements that have it.
  std::int64_t total(const char* property) const;

  // Plays to the end, calling `tick` ten times a second. If that returns false the stream is ended early.
  // `use` gets the frames that reach the last element, on another thread. Throws the first error.
  void run(const std::function<bool()>& tick, const std::function<void(const Frame&)>& use = {});

 private:
  void append(GstElement* element);

  gst::Ref<GstElement> pipeline_;
  std::vector<GstElement*> elements_;
};

}  // namespace vein::cli
