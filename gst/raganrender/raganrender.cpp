// gst-launch-1.0 veintopologysrc identities=3 samples=1 ! raganrender ! pngenc ! multifilesink
//   location=finger%d.png
//
// Stock elements may scale, crop or flip the maps first, and the finger may point any way.

#include "base/shipped.h"
#include "elements.h"
#include "render/renderer.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

class Render final : public SimpleFilter {
 public:
  struct Settings {
    std::string model{kShipped};
    render::Precision precision = render::Precision::half;
    render::RenderSettings render;

    Properties properties() {
      // A data set records the model's hash, so the file may move.
      const Properties own{
          {"model",
           &model,
           {},
           R"(A file from `vein train renderer`, "default", or "none" for the closed-form image)",
           Role::run},
          {"precision",
           Choice(&precision, {"half", "single", "host"}),
           {},
           "For a compact or nine-block model and frames on a GPU: run the layers there in 16 or 32 bits, or "
           "on the host",
           Role::run}};
      return own + render.properties();
    }
  };

  explicit Render(const Settings& settings)
      : Render(settings, settings.model == render::kNoModel ? "" : render::read_model_file(settings.model)) {}

  nlohmann::json facts() const override { return facts_; }

  bool takes_undrawn() const override { return true; }
  bool leaves_undrawn() const override { return renderer_.defers(); }

  Frame process(Frame frame, const Executor& on) const override {
    return renderer_.render(std::move(frame.sample), settings_, on);
  }

 private:
  Render(const Settings& settings, const std::string& file)
      : settings_(settings.render),
        renderer_(settings.model == render::kNoModel
                      ? std::nullopt
                      : std::optional(render::decode_model(file, settings.model)),
                  settings.precision),
        facts_{{"model-sha256", render::hash_of_model(file, settings.model)}} {
    if (settings.model != kShipped && !file.empty())
      facts_["seen"] = render::encode_seen(render::decode_model(file, settings.model).seen);
  }

  render::RenderSettings settings_;
  render::Renderer renderer_;
  nlohmann::json facts_;
};

}  // namespace

bool register_raganrender(GstPlugin* plugin) {
  return register_element<Render>(
      plugin, {"raganrender", "GstRaganRender", "CascadedRA-GAN renderer", "Filter/Effect/Video",
               "Turns a grown finger's maps into a near-infrared image"});
}

}  // namespace vein::gst
