#include "core/sample.h"

#include <fmt/format.h>

#include "core/checksum.h"

namespace vein {

std::string Key::identity_name() const { return fmt::format("{:05}", identity); }

std::string Key::name() const {
  return fmt::format("{}_{:03}{}", identity_name(), index, variant > 0 ? fmt::format("_v{}", variant) : "");
}

double Operation::note(std::string value_name, double value) {
  values.emplace_back(std::move(value_name), value);
  return value;
}

std::optional<double> Operation::value(std::string_view value_name) const {
  for (const auto& [known, number] : values) {
    if (known == value_name) return number;
  }
  return std::nullopt;
}

std::uint32_t source_checksum(const Frame& frame) {
  for (const Operation& operation : frame.sample.history) {
    if (const std::optional<double> noted = operation.value("source_crc32"))
      return static_cast<std::uint32_t>(std::llround(*noted));
  }
  return checksum(bytes_of(frame.picture));
}

Random identity_random(const Key& key) { return Random(key.seed).at(key.identity); }

std::optional<std::string> Sample::finger_tag() const {
  if (seat.mixed_index && origin == Origin::real) return fmt::format("mixed {}", seat.label);
  if (!finger.empty() && !seat.mixed_index) return "named " + finger;
  if (repeatable()) return fmt::format("{} {} {}", name_of(origin), key.seed, key.identity);
  return std::nullopt;
}

Random Sample::random(std::uint64_t stage_seed) const {
  Random stream = identity_random(key).at("sample").at(key.index).at(key.epoch).at(stage_seed);
  if (key.variant != 0) stream = stream.at(key.variant);
  for (const Operation& operation : history) {
    if (operation.varies_later_draws) stream = stream.at(operation.name);
  }
  return stream;
}

Frame draw_frame(Sample sample, std::shared_ptr<const Scene> scene, Size size) {
  sample.content = Content::maps;
  Grey picture = picture_of(sample.labels.emplace(std::move(scene), size).maps());
  return {std::move(picture), std::move(sample)};
}

}  // namespace vein
