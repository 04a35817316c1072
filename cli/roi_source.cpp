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
  command
      .add_option("DATA", reader.catalogue.location, "A folder of captures or ROIs, or a generated data set")
      ->required();
  add_options(*command.add_option_group("Reading the data"), options());
}

dataset::Reader RoiSource::open() {
  check_ranges(options());
  threads = threads_for(threads);
  dataset::Reader set(reader);
  fmt::print(stderr, "{}: {}\n", reader.catalogue.location, set.catalogue().summary());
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
      try {
        std::optional<capture::Extracted> extracted =
            capture::extract_roi(extraction, set.read(first + i), size);
        if (!extracted)
          fmt::print(stderr, "vein: warning: no finger in {}; it is left out\n",
                     set.catalogue().entries[first + i].file);
        if (extracted) rois[i] = std::move(extracted->roi);
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::read) throw;
        if (!reader.skip_damaged)
          throw Error(error.kind(), "{}. Pass --skip-damaged to leave such files out", error.what());
        fmt::print(stderr, "vein: warning: {}; it is left out\n", error.what());
      }
    });
    std::erase_if(rois, [](const Frame& roi) { return roi.picture.width() == 0; });
    kept += rois.size();
    use(std::move(rois));
    progress.show(static_cast<std::int64_t>(std::min(first + batch, set.size())), 0);
  }
  return set.size() - kept;
}

}  // namespace vein::cli
