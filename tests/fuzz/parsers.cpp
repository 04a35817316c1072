#include "fuzz/parsers.h"

#include <cstring>
#include <fstream>
#include <pugixml.hpp>

#include "base/error.h"
#include "base/shipped.h"
#include "base/text.h"
#include "dataset/annotation.h"
#include "dataset/compatibility.h"
#include "dataset/enrolment.h"
#include "dataset/folder_store.h"
#include "dataset/grouping.h"
#include "dataset/manifest.h"
#include "dataset/message.h"
#include "dataset/record.h"
#include "dataset/tar.h"
#include "evaluate/score_file.h"
#include "flow/sampling.h"
#include "match/dense_matcher.h"
#include "perturb/icdg.h"
#include "recognise/model.h"
#include "render/model.h"
#include "temporary_folder.h"
#include "topology/finger.h"

namespace vein::test {
namespace {

using Inputs = std::vector<std::string>;

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

fs::path as_file(const std::string& bytes, const char* name = "input") {
  static const TemporaryFolder folder;
  fs::remove(folder / name);
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return folder / name;
}

Sample small_sample() {
  const Key key{.identity = 3, .index = 1};
  const Frame maps =
      topology::show(std::make_shared<topology::Finger>(topology::grow({}, key)), {}, key, {32, 16});
  Sample sample =
      perturb::perturb({.pose = {.mean_count = 100}}, {Grey(maps.picture.view()), maps.sample}).sample;
  sample.finger = "anna <left>";
  sample.content = Content::image;
  sample.position = {.label = 2, .classes = 5};
  sample.provenance.mixed = {2, 7};
  return sample;
}

// A sample that was taken in must also get through a sink, and come back.
void check_storable(const Sample& sample) {
  const Size size = sample.labels ? sample.labels->size() : Size{32, 16};
  const dataset::Record record = dataset::encode({Grey(size, 9), sample}, {.width = 8, .height = 8});
  const std::string& xml = record.files.back().bytes;
  pugi::xml_document document;
  require(document.load_buffer(xml.data(), xml.size()) &&
              document.select_nodes("//operation").size() == sample.history.size(),
          "its annotation is not the XML that was meant");
  require(
      dataset::path_of("set", dataset::kPicture, record.key).lexically_normal().parent_path().parent_path() ==
          "set/raw_images",
      "its file lies outside the set");
}

Inputs example_models() {
  const std::map<std::string, StoredTensor> weights{{"head.bias", {{2}, {0.5F, -1}}}};
  const render::MeasuredRig scanner{.backdrop = std::make_shared<const Grey>(Size{4, 3}, 7)};
  recognise::Model recogniser{.weights = weights, .training = "{}"};
  recogniser.seen.own.add(capture::ImageSignature({Grey({2, 2}, 0), small_sample()}, ""));
  recogniser.seen.own.add(capture::ImageSignature({Grey({2, 2}, 0), {}}, "a set"));
  return {
      render::encode_model(
          {.weights = weights, .training = "{}", .rig = scanner, .ranges = scanner_ranges("level=80:90")}),
      recognise::encode_model(recogniser)};
}

void read_model(const std::string& bytes) {
  if (decode_safetensors(bytes, "m").entry("format") == "gst-vein-recogniser") {
    const std::string again = recognise::encode_model(recognise::load_model(as_file(bytes)));
    require(recognise::encode_model(recognise::load_model(as_file(again))) == again,
            "it changes when it is saved");
  } else {
    const std::string again = render::encode_model(render::decode_model(bytes, "m"));
    require(render::encode_model(render::decode_model(again, "m")) == again, "it changes when it is saved");
  }
}

Inputs example_variations() {
  flow::Variations variations = flow::load_variations("paper");
  variations.learnt.others[{-4, 5}] = 2;
  variations.learnt.fingers = {1, 99};
  return {flow::to_json(variations)};
}

void read_variations(const std::string& bytes) {
  const flow::Variations variations = flow::load_variations(as_file(bytes));
  require(flow::load_variations(as_file(flow::to_json(variations))).displacements == variations.displacements,
          "they change when they are saved");
  for (const flow::Sampling sampling : {flow::Sampling::cover, flow::Sampling::paper})
    flow::sample(variations.learnt, sampling, 2);
}

Inputs example_annotations() {
  const std::string ours = dataset::annotate(small_sample(), {32, 16}, std::nullopt);
  // The authors' files end before our fields.
  return {ours, ours.substr(0, ours.find("<roi>")) + "</image></annotation>"};
}

void read_xml(const std::string& bytes) {
  Sample sample;
  const dataset::Geometry geometry = dataset::read_annotation(bytes, "a", sample);
  if (geometry.landmarks && geometry.roi)
    sample.labels.emplace(Grey({32, 16}, kFinger), *geometry.landmarks, *geometry.roi);
  check_storable(sample);
}

dataset::Manifest usual_manifest() {
  return {.size = {32, 16},
          .settings = {{"01-veintopologysrc", settings_of(topology::Growth().properties())}},
          .appends = true};
}

Inputs example_manifests() { return {usual_manifest().to_json().dump()}; }

void read_stored_manifest(const std::string& bytes) {
  const fs::path root = as_file(bytes, dataset::kManifestFile).parent_path();
  topology::family_of(0, dataset::source_settings(root));
  dataset::renderer_records(root);
  dataset::Manifest wanted = usual_manifest();
  wanted.appends = dataset::read_manifest(root).value("appends", nlohmann::json()) == true;
  dataset::check_compatible(root, wanted);
}

Inputs example_messages() { return {dataset::to_message(small_sample()), dataset::to_message({})}; }

void read_message(const std::string& bytes) { check_storable(dataset::from_message(bytes)); }

// A pattern, and then the names of files, one on each line.
Inputs example_layouts() {
  return {"(?<subject>[^_/]+)_(?<finger>\\d+)_(?<shot>\\d+)\nanna_1_1.png\nanna_1_2.png\nzoë_2_1.png",
          "(?<finger>.+)/\n001/L_Fore/01.bmp\n001/L_Ring/02.bmp\nROIs/001/L_Fore/01.bmp",
          "(?<finger>[^/]+)/[^/]+$\nsession1/anna-index/1.png\nsession2/anna-index/2.png\ntrain/bo/"
          "left_ring.png"};
}

void read_layout(const std::string& bytes) {
  dataset::Listing listing{"/set"};
  std::istringstream lines(bytes);
  std::string expression;
  std::getline(lines, expression);
  for (std::string name; std::getline(lines, name);) {
    if (!name.empty() && !name.starts_with('/') && name.find('\0') == std::string::npos)
      listing.images.push_back(name);
  }
  if (listing.images.empty()) return;
  const auto check = [&](const dataset::Grouping& grouping) {
    require(grouping.shots.size() + grouping.left_out.size() == listing.images.size(), "an image is lost");
    for (const dataset::Shot& shot : grouping.shots) natural_order(shot.finger + shot.order);
  };
  try {
    if (const std::optional<dataset::Grouping> known = dataset::by_known_layout(listing)) check(*known);
    check(dataset::by_folder(listing));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a pattern is the remedy for that
  }
  check(dataset::by_pattern(listing, expression));
}

Inputs example_lists() {
  return {
      "Title\r\nPath;Subject;Finger;Shot\r\n\"a;\"\"b\"\".png\";001;index;2\r\n;;;\r\nc\\d.BMP;002;ring;"
      "1\r\n"};
}

void read_list(const std::string& bytes) {
  require(!dataset::by_list(as_file(bytes)).shots.empty(), "an empty list is taken");
}

Inputs example_shards() {
  const fs::path path = as_file("");
  dataset::TarWriter tar(path, path);
  tar.add("00001_002.cls", "1");
  tar.close();
  return {read_file(path, 1U << 20U).substr(0, 2048)};
}

void read_shard(const std::string& bytes) {
  for (const dataset::TarMember& member : dataset::list_tar(as_file(bytes)))
    require(member.read(1U << 20U).size() <= bytes.size(), "a member is larger than its shard");
}

Inputs example_scanners() {
  return {
      R"({"format": "gst-vein-scanner", "format_version": 1, "base": "random", "level": [80, 120], "neighbours": 2})"};
}

void check_reads_back(const ValueRanges& ranges) {
  require(scanner_ranges(ranges.text()).text() == ranges.text(), "ranges change when they are read again");
}

void read_scanner(const std::string& bytes) { check_reads_back(scanner_ranges(as_file(bytes).string())); }

Inputs example_ranges() { return {"level=80:120,neighbours=2", "inserted=0.3:0.8, background=220"}; }

void read_ranges(const std::string& text) { check_reads_back(scanner_ranges("random," + text)); }

Inputs example_records() {
  return {R"({"format": "gst-vein-enrolment", "format_version": 1, "finger": "anna", "samples": 2,)"
          R"( "revisions": [{"from": 0, "elements": {"veinroi": 1}}]})"};
}

void read_record(const std::string& bytes) {
  const TemporaryFolder folder;
  const dataset::Workspace workspace(folder / "people", Access::owner);
  save_file(dataset::record_of(workspace.root(), 0), bytes);
  Sample sample{.finger = "anna"};
  sample.provenance.source = SelectedFrame{};
  const Key key = dataset::Enrolment(workspace, nlohmann::json::object()).file(sample);
  require(key.identity >= 0 && key.index >= 0, "a sample gets a number below 0");
}

// The header of a shipped model. Its weights are put after it.
std::string header_of(const std::string& model) {
  std::uint64_t size = 0;
  std::memcpy(&size, model.data(), sizeof size);
  return model.substr(sizeof size, size);
}

const std::string& shipped_matcher() {
  static const std::string bytes = read_file(shipped_file("matcher.safetensors"), 1U << 20U);
  return bytes;
}

Inputs example_matchers() { return {header_of(shipped_matcher())}; }

void read_matcher(const std::string& header) {
  const std::uint64_t size = header.size();
  const std::string weights = shipped_matcher().substr(sizeof size + header_of(shipped_matcher()).size());
  const auto matcher = match::DenseMatcher::named(
      as_file(std::string(reinterpret_cast<const char*>(&size), sizeof size) + header + weights));
  require(!std::isnan(matcher->threshold(0.001, 100)), "its threshold is not a number");
}

Inputs example_scores() {
  return {"Title\r\nEnrolled;Probe;Score\r\na\\1.png;\"b/1.png\";0,5\r\n;;\r\n00000_000;a/2.PNG;-inf\r\n"};
}

void read_scores(const std::string& bytes) {
  std::vector<evaluate::Original> images;
  for (const char* file : {"a/1.png", "a/2.png", "b/1.png"})
    images.push_back({.key = {.index = std::ssize(images)}, .file = file});
  for (const float score : evaluate::ScoreFile(as_file(bytes), images, "/set").of(images, {{0, 1}, {2, 0}}))
    require(score < HUGE_VALF, "a score is not a number");
}

constexpr std::array<Parser, 13> kParsers{{
    {"scores", example_scores, read_scores},
    {"scanner", example_scanners, read_scanner},
    {"ranges", example_ranges, read_ranges},
    {"record", example_records, read_record},
    {"matcher", example_matchers, read_matcher},
    {"model", example_models, read_model},
    {"variations", example_variations, read_variations},
    {"annotation", example_annotations, read_xml},
    {"manifest", example_manifests, read_stored_manifest},
    {"meta", example_messages, read_message},
    {"layout", example_layouts, read_layout},
    {"list", example_lists, read_list},
    {"shard", example_shards, read_shard},
}};

}  // namespace

std::span<const Parser> parsers() { return kParsers; }

}  // namespace vein::test
