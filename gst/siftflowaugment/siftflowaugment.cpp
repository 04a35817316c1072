// gst-launch-1.0 veinfilesrc location=captures ! veinroi ! siftflowaugment variations=v.json ! veinsink
// location=enrolled

#include "core/error.h"
#include "core/shipped.h"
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
           "Also learn variations from the fingers that come more than once, and save them to this file",
           Role::run},
      };
    }
  };

  static Glue glue() { return glue_for({.own_rate = true}); }

  explicit Augment(const Settings& settings)
      : file_(settings.learn),
        variations_(
            flow::resampled(flow::load_variations(settings.variations), std::nullopt, settings.samples)) {
    if (file_.empty()) return;
    check_writable(file_.parent_path());
    if (fs::exists(file_)) earlier_ = flow::load_variations(fs::absolute(file_)).learnt;
  }

  nlohmann::json facts() const override {
    nlohmann::json facts{{"learnt-at", {variations_.size.width, variations_.size.height}}};
    for (const flow::Displacement& by : variations_.displacements)
      facts["displacements"].push_back({by.x, by.y});
    return facts;
  }

  int frames_per_input() const override { return 1 + static_cast<int>(variations_.displacements.size()); }

  Job job(const Arrival& input, Size /*size*/) override {
    std::function<void()> learn = [] {};
    if (!file_.empty()) {
      // A camera's frames will not come again, so they add to what the file holds, and are saved at once.
      const bool live = !input.sample().repeatable();
      if (!learner_) learner_.emplace(live ? earlier_ : flow::Learnt());
      learn = [this, live, work = learner_->add(input.frame())] {
        if (work) work();
        if (work && live) save();
      };
    }
    return [this, input, learn] {
      learn();
      return flow::with_virtual_samples(variations_, input.frame());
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
          flow::choose_variations(learner_->learnt(), flow::Sampling::cover, frames_per_input() - 1), file_);
      return "";
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::input) throw;
      return error.what();
    }
  }

  fs::path file_;
  flow::Variations variations_;
  flow::Learnt earlier_;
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
