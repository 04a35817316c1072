#include "training_examples.h"

#include <atomic>

#include "app/properties.h"
#include "base/shipped.h"
#include "interrupt.h"
#include "progress.h"
#include "render/model.h"
#include "support/element.h"

namespace vein::cli {

Synthesis for_training(Synthesis own, recognise::Depth depth) {
  if (depth != recognise::Depth::dense || own.preset == Synthesis::Preset::paper) return own;
  if (own.scanner.empty() && (own.model == kShipped || own.model == render::kNoModel)) own.scanner = "random";
  own.options.insert(own.options.begin(), {"icdgperturb", "max-roll", "20"});
  return own;
}

capture::TrainingHistory seen_by_renderers(const Pipeline& pipeline) {
  capture::TrainingHistory seen;
  for (const gst::Ref<GstElement>& element : pipeline.elements()) {
    if (app::factory_of(element.get()) != "raganrender") continue;
    if (const std::string model = gst::text_of(element.get(), "model"); model != render::kNoModel)
      seen.add(render::load_model(model).seen);
  }
  return seen;
}

void collect(Pipeline& pipeline, std::int64_t expected, recognise::Examples& examples, bool in_training) {
  examples.check_room(expected);
  examples.add(seen_by_renderers(pipeline));
  pipeline.set("chain-veinroi", "normalise",
               capture::kNormalisationNames.at(static_cast<std::size_t>(examples.normalise())));
  std::atomic<std::int64_t> done = 0;
  std::optional<Progress> progress;
  if (!in_training) progress.emplace(expected, "images");
  pipeline.run(
      to_standard_error(),
      [&] {
        if (progress) progress->show(done, 0);
        return in_training || !interrupted();
      },
      [&](const Frame& roi) {
        capture::ImageSignature signature(roi, "");
        signature.add_roi(roi.picture);
        examples.add(roi, signature);
        ++done;
      });
  if (!in_training && interrupted()) throw Interrupted();
}

recognise::Examples synthetic_examples(const Synthesis& synthesis, experiment::SyntheticCounts counts,
                                       const recognise::Examples& empty,
                                       const recognise::TrainingSettings& training, int threads) {
  // An endless stream is generated in rounds, each for so many steps.
  constexpr int kStepsInRound = 200;
  const bool endless = empty.depth() == recognise::Depth::dense && counts.identities == 0;
  const int pairs = std::max(training.batch / 2, 2);
  counts =
      endless
          ? experiment::SyntheticCounts{pairs * (training.steps > 0 ? std::min(training.steps, kStepsInRound)
                                                                    : kStepsInRound),
                                        counts.samples > 0 ? counts.samples : 2}
          : counts.or_usual();
  const auto generate = [=, synthesis = for_training(synthesis, empty.depth())](int round) {
    Synthesis own = synthesis;
    own.options.insert(
        own.options.end(),
        {{"veintopologysrc", "reserved", "true"},
         {"veintopologysrc", "first-identity", std::to_string(std::int64_t{round} * counts.identities)},
         {"veintopologysrc", "identities", std::to_string(counts.identities)},
         {"veintopologysrc", "samples", std::to_string(counts.samples)}});
    const std::unique_ptr<Pipeline> pipeline = own.pipeline("veinroi", threads);
    recognise::Examples examples = empty;
    collect(*pipeline, pipeline->total("identities") * pipeline->total("samples"), examples, round > 0);
    return examples;
  };
  recognise::Examples first = generate(0);
  if (endless) first.renew_by(generate);
  return first;
}

}  // namespace vein::cli
