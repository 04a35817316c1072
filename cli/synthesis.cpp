#include "synthesis.h"

#include <atomic>

#include "core/error.h"
#include "interrupt.h"
#include "progress.h"
#include "render/model.h"

namespace vein::cli {
namespace {

// Wherever a default differs from FVeinSyn, this is the paper's form. docs/method.md gives the reasons.
std::vector<Assignment> paper_preset(const std::string& last) {
  return {
      {"veintopologysrc", "branching", "symmetric"},
      {"veintopologysrc", "depth-spread", "0"},
      {"veintopologysrc", "join-probability", "0"},
      {"icdgperturb", "roll-model", "swirl"},
      {"icdgperturb", "roll-weight", "0.5"},
      {"icdgperturb", "max-roll", "10"},
      {"icdgperturb", "scatter-depth", "1"},
      {"icdgperturb", "scatter-ambient", "grey"},
      {"icdgperturb", "max-gain", "0"},
      {"icdgperturb", "noise", "0"},
      {"raganrender", "lighting", "identity"},
      {last, last == "veinsink" ? "roi-misalignment" : "misalignment", "0"},
  };
}

Assignment parse_setting(const std::string& text) {
  const std::size_t dot = text.find('.');
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || dot > equals) {
    throw Error(Error::Kind::settings, "--set {} is not of the form ELEMENT.PROPERTY=VALUE", text);
  }
  Assignment one{text.substr(0, dot), text.substr(dot + 1, equals - dot - 1), text.substr(equals + 1)};
  if (one.element == "capsfilter" || one.property == "location" || one.property == "is-live") {
    throw Error(Error::Kind::settings, "--set cannot change {}.{}: use gst-launch-1.0 for that", one.element,
                one.property);
  }
  return one;
}

Properties sides_of(Size& size) {
  return {{"width",
           &size.width,
           {16, kMaxSide},
           "Width of the images; 0 takes 600, or that of the model's scanner"},
          {"height",
           &size.height,
           {16, kMaxSide},
           "Height of the images; 0 takes 300, or that of the model's scanner"}};
}

}  // namespace

void Synthesis::add_to(const Command& command) {
  command.call("--framing", "NAME",
               "whole, or crossing the frame as in most scanners [whole, or as in the model's scanner]",
               [this](const std::string& value) { framing = value; });
  command.text("--model", &model, "A renderer from `vein train renderer`");
  command.options(sides_of(size));
  command.options({{"preset",
                    Choice(&preset, {"default", "paper"}),
                    {},
                    "paper follows FVeinSyn wherever our defaults differ"}});
  command.texts("--set", &settings, "ELEMENT.PROPERTY=VALUE",
                "Any property, such as icdgperturb.max-rotation=5; may be repeated");
}

void Synthesis::forward(const Command& command, const char* element, const std::string& property,
                        const char* type, const char* help) {
  command.call("--" + property, type, help,
               [=, this](const std::string& value) { options.push_back({element, property, value}); });
}

std::vector<Assignment> Synthesis::assignments(const std::string& last) {
  std::vector<Assignment> all = preset == Preset::paper ? paper_preset(last) : std::vector<Assignment>();
  Size frame{600, 300};
  const std::optional<render::Scanner> scanner =
      model == render::kNoModel ? std::nullopt : render::load_model(model).scanner;
  if (!framing.empty()) {
    all.push_back({"veintopologysrc", "framing", framing});
  } else if (scanner) {
    frame = scanner->size();
    std::ranges::move(scanner->settings(), std::back_inserter(all));
  }
  frame = {size.width != 0 ? size.width : frame.width, size.height != 0 ? size.height : frame.height};
  check_ranges(sides_of(frame));
  all.push_back(
      {"capsfilter", "caps", fmt::format("video/x-raw,width={},height={}", frame.width, frame.height)});
  all.push_back({"raganrender", "model", model});
  all.insert(all.end(), options.begin(), options.end());
  std::ranges::transform(settings, std::back_inserter(all), parse_setting);
  return all;
}

std::unique_ptr<Pipeline> Synthesis::pipeline(const std::string& last, int threads) {
  std::vector<const char*> factories{"veintopologysrc", "capsfilter",  "icdgperturb",
                                     "raganrender",     "icdgperturb", last.c_str()};
  if (last == "veinroi") factories.push_back("fakesink");
  auto line = std::make_unique<Pipeline>(factories);
  for (const char* element : {"veintopologysrc", "icdgperturb", "raganrender", last.c_str()})
    line->set(element, "threads", std::to_string(threads));
  for (const Assignment& one : assignments(last)) line->set(one.element, one.property, one.value);
  return line;
}

void collect(Pipeline& pipeline, std::int64_t expected, recognise::Examples& examples) {
  examples.check_room(expected);
  pipeline.set("veinroi", "normalise",
               capture::kNormalisationNames.at(static_cast<std::size_t>(examples.normalise())));
  std::atomic<std::int64_t> done = 0;
  Progress progress(expected, "images");
  pipeline.run(
      [&] {
        progress.show(done, 0);
        return !interrupted();
      },
      [&](const Frame& roi) {
        examples.add(roi, "");
        ++done;
      });
  if (interrupted()) stop_interrupted();
}

recognise::Examples synthetic_examples(Synthesis synthesis, Pretraining counts, recognise::Examples empty,
                                       int threads) {
  synthesis.options.insert(synthesis.options.end(),
                           {{"veintopologysrc", "reserved", "true"},
                            {"veintopologysrc", "identities", std::to_string(counts.identities)},
                            {"veintopologysrc", "samples", std::to_string(counts.samples)}});
  const std::unique_ptr<Pipeline> pipeline = synthesis.pipeline("veinroi", threads);
  collect(*pipeline, pipeline->total("identities") * pipeline->total("samples"), empty);
  return empty;
}

}  // namespace vein::cli
