#include "dataset/message.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/json_file.h"
#include "core/text.h"
#include "dataset/image_file.h"
#include "dataset/png.h"

namespace vein {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Landmarks, root, proximal_joint, distal_joint, tip)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Key, seed, identity, index, epoch, variant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operation, name, values, varies_later_draws)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Seat, label, classes, turn)
NLOHMANN_JSON_SERIALIZE_ENUM(Origin, {{Origin::real, "real"}, {Origin::synthetic, "synthetic"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Content,
                             {{Content::image, "image"}, {Content::maps, "maps"}, {Content::roi, "roi"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, key, origin, content, history, finger, file, placement, variants,
                                   seat)

namespace dataset {

// JSON, and if there are labels, a zero byte and the maps as a PNG.
std::string to_message(const Sample& sample) {
  nlohmann::json fields = sample;
  if (sample.seat.mixed_index) fields["mixed_index"] = *sample.seat.mixed_index;
  if (!sample.labels) return fields.dump();
  fields["landmarks"] = sample.labels->landmarks();
  fields["roi"] = sample.labels->roi();
  return fields.dump() + '\0' + encode_png(sample.labels->maps().view());
}

Sample from_message(std::string_view bytes) try {
  const std::size_t end = bytes.find('\0');
  constexpr std::size_t kLongestText = std::size_t{1} << 20U;
  const auto require = [](bool holds) {
    if (!holds) throw Error(Error::Kind::read, "a sample's labels are damaged");
  };
  if (std::min(end, bytes.size()) > kLongestText)
    throw Error(Error::Kind::read, "a sample's text is above the limit of {} bytes", kLongestText);
  const nlohmann::json fields = parse_json(bytes.substr(0, end));
  auto sample = fields.get<Sample>();
  if (fields.contains("mixed_index")) sample.seat.mixed_index = fields["mixed_index"].get<std::int64_t>();
  require(sample.well_formed());
  sample.finger = as_text(sample.finger);
  sample.file = as_text(sample.file);
  if (end != std::string_view::npos) {
    sample.labels.emplace(decode_image(bytes.substr(end + 1), "a sample's maps"),
                          fields.at("landmarks").get<Landmarks>(), fields.at("roi").get<Quad>());
    require(well_formed(sample.labels->landmarks().in_order()) && well_formed(sample.labels->roi()));
  }
  return sample;
} catch (const nlohmann::json::exception& error) {
  throw Error(Error::Kind::read, "a sample's labels are damaged: {}", error.what());
}

}  // namespace dataset
}  // namespace vein
