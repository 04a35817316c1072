// gst-launch-1.0 veinfilesrc location=captures ! veinroi ! siftflowaugment ! veinsink location=augmented
//
// The virtual samples follow their frame and share its duration. Displacements are scaled to the frame's
// size and rounded, labels move with them, and the border repeats into the gap.
//
// With `learn`, it saves at the end of a data set. From a camera it learns only from named fingers, and
// saves after each placement, which holds that frame up. It remembers the shots of 1,000 fingers within a
// run.

#include "base/error.h"
#include "base/shipped.h"
#include "elements.h"
#include "flow/learner.h"
#include "flow/sampling.h"
#include "flow/virtual_samples.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

class Augment final : public Filter {
 public:
  struct Settings {
    std::string variations = kShipped;
    int samples = 0;
    std::string learn;

    // A data set records the displacements themselves, so the file may move.
    Properties properties() {
      return {
          {"variations",
           &variations,
           {},
           R"(A file from `vein train variations`, "default" or "paper")",
           Role::run},
          {"samples",
           &samples,
           {0, flow::kMostSamples},
           "Virtual samples for each frame; 0 takes those that the variations list",
           Role::run},
          {"learn",
           &learn,
           {},
           "Also learn variations from the fingers that come more than once, and add them to this file",
           Role::run},
      };
    }
  };

  static ClassInfo class_info() { return class_info_for({.own_rate = true}); }

  explicit Augment(const Settings& settings)
      : file_(settings.learn),
        variations_(
            flow::resampled(flow::load_variations(settings.variations), std::nullopt, settings.samples)) {
    if (file_.empty()) return;
    check_replaceable(file_, flow::kVariationsFormat);
    const bool begun = fs::exists(file_) && !fs::is_empty(file_);
    learner_.emplace(begun ? flow::load_learnt(fs::absolute(file_)) : flow::Learnt());
  }

  nlohmann::json facts() const override {
    std::string text;
    for (const flow::Displacement& by : variations_.displacements)
      text += fmt::format("({}, {}) ", by.x, by.y);
    return {{"variations", fmt::format("{}at {}x{}", text, variations_.size.width, variations_.size.height)}};
  }

  int frames_per_input() const override { return 1 + static_cast<int>(variations_.displacements.size()); }

  Job job(const InputFrame& input, Size /*size*/) override {
    std::function<void(const Executor&)> learn;
    if (learner_) {
      // A camera's frames will not come again, so what they teach is saved at once.
      const bool live = !input.sample().provenance.repeatable();

      learn = [this, live, work = learner_->add(input.frame())](const Executor& on) {
        if (work) work(on);
        if (work && live) save();
      };
    }
    return [this, input, learn](const Executor& on) {
      if (learn) learn(on);
      return flow::with_virtual_samples(variations_, input.frame(on), on);
    };
  }

  Frames release(Break why) override {
    if (why != Break::end || !learner_) return {};
    if (const std::string obstacle = save(); !obstacle.empty())
      element().warn(fmt::format("{} was not written: {}", file_.string(), obstacle));
    return {};
  }

 private:
  // Returns why there is nothing to save, if so.
  std::string save() {
    const std::scoped_lock lock(saving_);
    try {
      flow::save_variations(
          flow::choose_variations(learner_->learnt(), flow::Sampling::cover, frames_per_input() - 1), file_,
          learner_->access());
      return "";
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::input) throw;
      return error.what();
    }
  }

  fs::path file_;
  flow::Variations variations_;

  std::optional<flow::Learner> learner_;
  std::mutex saving_;
};

}  // namespace

bool register_siftflowaugment(GstPlugin* plugin) {
  return register_element<Augment>(
      plugin, {"siftflowaugment", "GstSiftFlowAugment", "SIFT-flow virtual samples", "Filter/Effect/Video",
               "Gives each ROI, and virtual samples of it from learnt displacements"});
}

}  // namespace vein::gst
