#include "scanner/scanner.h"

#include "base/error.h"
#include "base/text.h"

namespace vein {
namespace {

constexpr auto kValues = std::to_array<ScannerValue>({
    {"finger_width",
     &Scanner::finger_width,
     {0, 0},
     {0.42, 0.78},
     {0, 1.2},
     "The finger's width, as a share of the frame's shorter side. With 0, `framing` decides"},
    {"quarter_turns",
     &Scanner::quarter_turns,
     {0, 0},
     {0, 3.999},
     {0, 4},
     "Where the tip points, in whole quarter turns anticlockwise from the right"},
    {"tilt", &Scanner::tilt, {0, 0}, {-5, 5}, {-45, 45}, "A further turn, in degrees"},
    {"offset_along",
     &Scanner::offset_along,
     {0, 0},
     {-0.12, 0.12},
     {-0.4, 0.4},
     "How far the finger's middle lies towards the tip, as a share of the frame"},
    {"offset_across", &Scanner::offset_across, {0, 0}, {-0.1, 0.1}, {-0.4, 0.4}, "The same sideways"},
    {"inserted",
     &Scanner::inserted,
     {1, 1},
     {1, 1},
     {0, 1},
     "1 is in place, less is on its way in, and 0 is an empty rig"},
    {"neighbours", &Scanner::neighbours, {0, 0}, {-4, 2.999}, {-10, 3}, "Fingers beside it, rounded down"},
    {"neighbour_gap",
     &Scanner::neighbour_gap,
     {0.2, 0.2},
     {0.08, 0.6},
     {0, 3},
     "The gap to them, in finger widths"},
    {"window_root",
     &Scanner::window_root,
     {0, 0},
     {-0.25, 0.16},
     {-1, 0.6},
     "The share of the frame that the window hides at the root's end"},
    {"window_tip", &Scanner::window_tip, {0, 0}, {-0.25, 0.16}, {-1, 0.6}, "The same at the tip's end"},
    {"level",
     &Scanner::level,
     {69, 155},
     {40, 175},
     {10, 235},
     "The grey level that exposure control holds at the finger's centre"},
    {"joint_glow",
     &Scanner::joint_glow,
     {0.45, 1.2},
     {-0.4, 1.4},
     {-2, 3},
     "How much brighter the joints are, in stops"},
    {"lamp_slope",
     &Scanner::lamp_slope,
     {-0.8, 0.8},
     {-1.5, 1.5},
     {-6, 6},
     "The change of light along the finger, in stops for its length"},
    {"lamp_falloff",
     &Scanner::lamp_falloff,
     {0, 2.2},
     {0, 6},
     {0, 30},
     "The loss of light away from the lamp, in stops for the square of a finger's length"},
    {"side_tilt",
     &Scanner::side_tilt,
     {-0.2, 0.2},
     {-0.4, 0.4},
     {-2, 2},
     "The change of light from the axis to one edge, in stops"},
    {"end_falloff",
     &Scanner::end_falloff,
     {0, 0},
     {-0.8, 1.3},
     {-4, 4},
     "The loss of light at the ends of the frame or the window, in stops"},
    {"rim", &Scanner::rim, {0.5, 3.5}, {0, 3.5}, {-2, 6}, "How much brighter the finger's edge is, in stops"},
    {"rim_width",
     &Scanner::rim_width,
     {0.1, 0.4},
     {0.06, 0.45},
     {0.02, 1.5},
     "How far that reaches, in half widths of the finger"},
    {"knee",
     &Scanner::knee,
     {1, 1},
     {0, 1},
     {0, 1},
     "1 flattens the response towards white, and 0 lets it saturate"},
    {"vein_contrast", &Scanner::vein_contrast, {0.5, 1.4}, {0.35, 1.5}, {0.05, 6}, "How dark the veins are"},
    {"vein_blur",
     &Scanner::vein_blur,
     {0.8, 1.25},
     {0.7, 1.8},
     {0.3, 5},
     "How far the tissue spreads their shadows"},
    {"bone_fading",
     &Scanner::bone_fading,
     {0.05, 0.65},
     {0, 1},
     {0, 1},
     "The share of their contrast that veins lose between the joints"},
    {"skin", &Scanner::skin, {0.1, 1.5}, {0, 3}, {0, 8}, "The contrast of creases, ridges and specks"},
    {"mottle",
     &Scanner::mottle,
     {0.02, 0.12},
     {0.02, 0.2},
     {0, 0.6},
     "The unevenness of the tissue, in stops"},
    {"background",
     &Scanner::background,
     {0, 0},
     {-110, 170},
     {-255, 255},
     "The grey level beside the finger"},
    {"rig_parts",
     &Scanner::rig_parts,
     {0, 0},
     {-3, 10},
     {-20, 32},
     "Bars, boxes and lamps beside the finger, rounded down"},
    {"blur",
     &Scanner::blur,
     {0, 0},
     {-1.5, 1.8},
     {-10, 10},
     "The sigma of the optics, in pixels of the frame"},
    {"grain",
     &Scanner::grain,
     {1, 1},
     {0.3, 3.5},
     {0, 16},
     "The sensor's noise, as a multiple of the renderer's"},
});

std::string random_ranges() {
  ValueRanges ranges;
  for (const ScannerValue& value : kValues) ranges.set(value.name, value.random);
  return ranges.text();
}

std::string ranges_in_file(const fs::path& path) {
  const nlohmann::json file = read_json(path, kScannerFormat);
  std::string text = file.value("base", nlohmann::json()) == "random" ? random_ranges() : "";
  for (const auto& [name, value] : file.items()) {
    if (name == "base" && value != "random" && value != "default")
      throw Error(Error::Kind::settings, R"({}: "base" must be "default" or "random")", path.string());
    if (name == "format" || name == "format_version" || name == "base") continue;
    const bool pair = value.is_array() && value.size() == 2 && value[0].is_number() && value[1].is_number();
    if ((!pair && !value.is_number()) || name.find_first_of(",=") != std::string::npos) {
      throw Error(Error::Kind::settings, "{}: {:?} must be a scanner's value, with a number or [LOW, HIGH]",
                  path.string(), name);
    }
    text +=
        fmt::format(",{}={}:{}", name, (pair ? value[0] : value).dump(), (pair ? value[1] : value).dump());
  }
  return text;
}

}  // namespace

std::span<const ScannerValue> scanner_values() { return kValues; }

std::vector<DrawnValue> drawn_scanner_values() {
  std::vector<DrawnValue> known;
  known.reserve(kValues.size());
  for (const ScannerValue& value : kValues) known.push_back({value.name, value.limits});
  return known;
}

void Scanner::draw(const ValueRanges& ranges, const Random& random) {
  for (std::size_t i = 0; !ranges.empty() && i < kValues.size(); ++i) {
    float& value = this->*kValues[i].member;
    if (const std::optional<Range> range = std::isnan(value) ? ranges.find(kValues[i].name) : std::nullopt)
      value = static_cast<float>(random.at(i).uniform(range->low, range->high));
  }
}

Scanner Scanner::completed(const ValueRanges& ranges, const Random& random) const {
  Scanner all = *this;
  all.draw(ranges, random);
  for (std::size_t i = 0; i < kValues.size(); ++i) {
    float& value = all.*kValues[i].member;
    if (std::isnan(value))
      value = static_cast<float>(random.at(i).uniform(kValues[i].usual.low, kValues[i].usual.high));
  }
  return all;
}

ValueRanges scanner_ranges(const std::string& text) {
  std::error_code ignored;
  const std::size_t comma =
      fs::is_regular_file(text, ignored) ? text.size() : std::min(text.find(','), text.size());
  std::string base = text.substr(0, comma);
  if (base == "random") {
    base = random_ranges();
  } else if (base.empty() || base == "default") {
    base.clear();
  } else if (fs::exists(base, ignored)) {
    base = ranges_in_file(base);
  } else if (base.find('=') == std::string::npos) {
    throw Error(Error::Kind::settings, "there is no scanner {:?}. {}", base,
                suggestion(base, {"default", "random"}, "Give default, random or a JSON file"));
  }
  ValueRanges ranges(base + text.substr(comma), drawn_scanner_values());
  const auto most = [&ranges](const char* name) {
    return std::max(ranges.find(name).value_or(Range()).high, 0.0);
  };
  if (most("window_root") + most("window_tip") > 0.7) {
    throw Error(
        Error::Kind::settings,
        "this scanner's window could show no finger: window_root and window_tip may hide 0.7 together");
  }
  if (const std::optional<Range> width = ranges.find("finger_width");
      width && width->high > 0 && width->low < 0.1) {
    throw Error(Error::Kind::settings,
                "this scanner's finger could be too small to see: give finger_width from 0.1 up, or 0");
  }
  return ranges;
}

}  // namespace vein
