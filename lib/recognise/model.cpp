#include "recognise/model.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/json_file.h"

namespace vein::recognise {
namespace {

constexpr TensorFormat kFormat{"gst-vein-recogniser", 1, "vein train recogniser"};

const char* name_of(capture::Normalisation how) {
  return capture::kNormalisationNames.at(static_cast<std::size_t>(how));
}

}  // namespace

void Model::check_takes(capture::Normalisation given) const {
  if (given == normalise) return;
  throw Error(Error::Kind::settings,
              "the recogniser {0} was trained with --normalise {1}: pass --normalise {1}", name,
              name_of(normalise));
}

Model load_model(const std::string& name, const char* shipped) {
  TensorFile file = decode_safetensors(kFormat.read(name, shipped), name);
  kFormat.check(file, name);
  Model model{file.choice<Depth>("depth", kDepthNames, name),
              file.choice<capture::Normalisation>("normalise", capture::kNormalisationNames, name),
              std::move(file.tensors),
              {},
              file.entry("training"),
              name};
  try {
    model.seen = Seen(parse_json(file.entry("seen")));
  } catch (const std::exception&) {
    throw Error(Error::Kind::read, "{} is damaged: it does not say which fingers it was trained on", name);
  }
  return model;
}

std::string encode_model(const Model& model) {
  return kFormat.encode({{{"depth", kDepthNames.at(static_cast<std::size_t>(model.depth))},
                          {"normalise", name_of(model.normalise)},
                          {"seen", model.seen.to_json().dump()},
                          {"training", model.training}},
                         model.weights});
}

}  // namespace vein::recognise
