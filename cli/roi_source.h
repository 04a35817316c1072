#pragma once

#include <CLI/CLI.hpp>

#include "capture/extraction.h"
#include "dataset/reader.h"

namespace vein::cli {

// What `veinfilesrc ! veinroi` gives, for the commands that work on ROIs.
struct RoiSource {
  dataset::ReaderSettings reader;
  capture::ExtractionSettings extraction;
  int threads = 0;

  // Adds DATA and the options for reading it.
  void add_to(CLI::App& command);
  // Says on standard error what it found.
  dataset::Reader open();
  // Gives `use` the ROIs in order, a batch at a time. Names what it leaves out, and returns how many that is.
  std::size_t read(const dataset::Reader& set, Size size,
                   const std::function<void(std::vector<Frame>)>& use) const;

 private:
  Properties options();
};

}  // namespace vein::cli
