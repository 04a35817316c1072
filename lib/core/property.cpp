#include "core/property.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/error.h"

namespace vein {
namespace {

nlohmann::json value_of(const Choice& choice) { return choice.names.at(choice.get()); }

template <class T>
nlohmann::json value_of(const T* field) {
  return *field;
}

nlohmann::json value_of(const Property& property) {
  return std::visit([](const auto& field) { return value_of(field); }, property.field);
}

}  // namespace

Properties operator+(Properties first, const Properties& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void check_ranges(const Properties& properties) {
  for (const Property& property : properties) {
    const nlohmann::json value = value_of(property);
    if (!value.is_number()) continue;
    const double number = value;
    if (number >= property.range.low && number <= property.range.high) continue;
    const std::string high =
        property.range.high == kSeedRange.high ? "2^63 - 1" : fmt::format("{}", property.range.high);
    throw Error(Error::Kind::settings, "{}={} is out of range: give a value from {} to {}", property.name,
                number, property.range.low, high);
  }
}

void check_order(const char* low_name, double low, const char* high_name, double high) {
  if (low <= high) return;
  throw Error(Error::Kind::settings, "{}={} is above {}={}: change one of them", low_name, low, high_name,
              high);
}

nlohmann::json settings_of(const Properties& properties) {
  auto settings = nlohmann::json::object();
  for (const Property& property : properties) {
    if (property.role == Role::setting) settings[property.name] = value_of(property);
  }
  return settings;
}

std::string describe_differences(const nlohmann::json& stored, const nlohmann::json& wanted) {
  constexpr std::size_t kMostNamed = 4;
  const nlohmann::json there = stored.flatten();
  const nlohmann::json here = wanted.flatten();
  std::set<std::string> places;
  for (const auto& item : there.items()) places.insert(item.key());
  for (const auto& item : here.items()) places.insert(item.key());

  std::vector<std::string> found;
  for (const std::string& place : places) {
    const auto shown = [&place](const nlohmann::json& side) {
      return side.contains(place) ? side[place].dump() : "not set";
    };
    if (shown(there) == shown(here)) continue;
    found.push_back(fmt::format("{} is {} there and {} here", place.substr(1), shown(there), shown(here)));
  }
  if (found.size() > kMostNamed) {
    found[kMostNamed] = fmt::format("and {} more", found.size() - kMostNamed);
    found.resize(kMostNamed + 1);
  }
  return fmt::format("{}", fmt::join(found, "; "));
}

}  // namespace vein
