#include "roi_source.h"

#include "core/cores.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "progress.h"

namespace vein::cli {

Properties RoiSource::options() {
  Properties all = reader.properties() + extraction.properties() +
                   Properties{{"threads", &threads, {0, 1024}, "Threads; 0 takes all cores"}};
  std::erase_if(all, [](const Property& property) { return property.name == std::string_view("location"); });
  return all;
}

void RoiSource::add_to(const Command& command, const std::vector<std::string_view>& unused) {
  command.text("DATA", &reader.catalogue.location, "A folder of captures or ROIs, or a generated data set");
  Properties used = options();
  std::erase_if(
      used, [&unused](const Property& property) { return std::ranges::count(unused, property.name) > 0; });
  command.group("Reading the data").options(used);
}

dataset::Reader RoiSource::open() try {
  check_ranges(options());
  threads = threads_for(threads);
  if (!given()) throw Error(Error::Kind::settings, "give a folder as DATA, or --list");
  dataset::Reader set(reader);
  fmt::print(stderr, "{}: {}\n", set.catalogue().root.string(), set.catalogue().summary());
  return set;
} catch (const Error& error) {
  throw Error(error.kind(), "{}{}", error.what(), error.kind() == Error::Kind::settings ? hint : "");
}

RoiSource RoiSource::other(std::string place) const {
  const Pattern last_option(",([a-z-]+=(?:(?!,[a-z-]+=).)*)$");
  std::vector<std::string> words;
  for (std::error_code ignored; !fs::exists(place, ignored);) {
    const std::string text = as_text(place);
    const std::optional<Pattern::Match> match = last_option.search(text);
    if (!match) break;
    words.push_back((*match)[1]);
    place.resize(std::min(place.rfind("," + words.back()), place.size() - 1));
  }
  RoiSource source{{.skip_damaged = reader.skip_damaged},
                   {.normalise = extraction.normalise, .misalignment = extraction.misalignment},
                   threads};
  const bool is_list = lower_case(as_text(place)).ends_with(".csv");
  (is_list ? source.reader.catalogue.list : source.reader.catalogue.location) = place;
  assign(source.options(), words);
  source.extraction.normalise = extraction.normalise;
  source.hint =
      fmt::format(". For this set, options follow its name, as in {},layout=folders,input=rois", place);
  return source;
}

recognise::Examples RoiSource::examples(const dataset::Reader& set, recognise::Examples empty) const {
  empty.check_room(set.size());
  read(set, recognise::kRoiSize, [&](const std::vector<Frame>& rois) {
    for (const Frame& roi : rois) empty.add(roi, set.catalogue().public_name);
  });
  return empty;
}

std::size_t RoiSource::read(const dataset::Reader& set, Size size,
                            const std::function<void(std::vector<Frame>)>& use) const {
  const std::size_t batch = std::size_t{16} * threads;
  Progress progress(static_cast<std::int64_t>(set.size()), "images");
  std::size_t kept = 0;
  for (std::size_t first = 0; first < set.size(); first += batch) {
    std::vector<Frame> rois(std::min(batch, set.size() - first));
    parallel_for(rois.size(), threads, [&](std::size_t i) {
      const auto warn = [](const std::string& text) { fmt::print(stderr, "vein: warning: {}\n", text); };
      std::optional<Frame> frame = set.read_or_skip(first + i, warn);
      if (!frame) return;
      if (std::optional<capture::Extracted> extracted =
              capture::extract_roi(extraction, std::move(*frame), size)) {
        rois[i] = std::move(extracted->roi);
      } else {
        warn(fmt::format("no finger in {}; it is left out", set.catalogue().entries[first + i].file));
      }
    });
    std::erase_if(rois, [](const Frame& roi) { return roi.picture.width() == 0; });
    kept += rois.size();
    use(std::move(rois));
    progress.show(static_cast<std::int64_t>(std::min(first + batch, set.size())), 0);
  }
  if (kept == 0) {
    throw Error(Error::Kind::input,
                "found no finger in any of the {} images. If they are ROIs already, pass --input rois{}",
                set.size(), hint);
  }
  return set.size() - kept;
}

}  // namespace vein::cli
