#pragma once

#include "app/pipeline.h"
#include "sampling/shares.h"
#include "support/frames.h"
#include "support/upstream.h"

namespace vein::app {

// A launch line with no sink, and properties to set in it.
struct Line {
  std::string description;
  std::vector<Assignment> settings;
  // With this, only that input of the line's veinmix is kept, and the veinmix is taken out.
  std::optional<std::size_t> input;
};

// What an application does while it waits for a frame. Any of it may throw.
struct WaitCallbacks {
  std::function<void()> idle;  // ten times a second
  Remarks remarks;
};

// A running line that frames are pulled from.
class AppSinkReader {
 public:
  AppSinkReader(const Line& line, int threads);

  // Whether one of our sources feeds the line alone, and can be told which frames to make.
  bool can_follow() const;
  // That source's fingers, while it runs. It may be called from a sequence that it follows.
  std::shared_ptr<const sampling::IdentityIndex> fingers() const;
  // For a line with one veinmix, whose inputs have a source each: its settings, and the number of its inputs.
  std::optional<std::pair<sampling::MixSettings, std::size_t>> mix() const;
  // Of the elements that shape the frames, once one has come.
  nlohmann::json settings() const;

  // Makes that source start again with these frames.
  void follow(sampling::FrameSequence sequence);
  // Empty at the end of the stream. Throws the pipeline's errors.
  std::optional<gst::InputFrame> pull(const WaitCallbacks& callbacks);

 private:
  void keep_input(std::size_t input);
  bool start();

  Pipeline pipeline_;
  gst::Ref<GstPad> sink_pad_;
  gst::InputConverter converter_;
  gst::Ref<GstCaps> caps_;
  bool playing_ = false;
};

}  // namespace vein::app
