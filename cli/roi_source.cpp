#include "roi_source.h"

#include "core/cores.h"
#include "core/error.h"
#include "core/parallel.h"
#include "options.h"
#include "progress.h"

namespace vein::cli {

Properties RoiSource::options() {
  Properties all = reader.properties() + extraction.properties() +
                   Properties{{"threads", &threads, {0, 1024}, "Threads; 0 takes all cores"}};
  std::erase_if(all, [](const Property& property) { return property.name == std::string_view("location"); });
  return all;
}

void RoiSource::add_to(CLI::App& command) {
  command.add_option("DATA", reader.catalogue.location,
                     "A folder of captures or ROIs, or a generated data set");
  add_options(*command.add_option_group("Reading the data"), options());
}

dataset::Reader RoiSource::open() {
  check_ranges(options());
  threads = threads_for(threads);
  if (reader.catalogue.location.empty() && reader.catalogue.list.empty())
    throw Error(Error::Kind::settings, "give a folder as DATA, or --list");
  dataset::Reader set(reader);
  fmt::print(stderr, "{}: {}\n", set.catalogue().root.string(), set.catalogue().summary());
  return set;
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
                "found no finger in any of the {} images. If they are ROIs already, pass --input rois",
                set.size());
  }
  return set.size() - kept;
}

}  // namespace vein::cli
