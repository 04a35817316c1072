#pragma once

#include "capture/extraction.h"
#include "command.h"
#include "dataset/reader.h"
#include "recognise/examples.h"

namespace vein::cli {

// What `veinfilesrc ! veinroi` gives, for the commands that work on ROIs.
struct RoiSource {
  dataset::ReaderSettings reader;
  capture::ExtractionSettings extraction;
  int threads = 0;
  std::string hint;  // ends a message that advises an option

  // Adds DATA and the options for reading it, less any that the command has no use for.
  void add_to(const Command& command, const std::vector<std::string_view>& unused = {});
  Properties options();
  bool given() const { return !reader.catalogue.location.empty() || !reader.catalogue.list.empty(); }
  // Says on standard error what it found.
  dataset::Reader open();
  // For another folder or list, which its own options may follow: "rois,input=rois". Its ROIs are normalised
  // alike.
  RoiSource other(std::string place) const;
  // Gives `use` the ROIs in order, a batch at a time. Names what it leaves out, and returns how many that is.
  std::size_t read(const dataset::Reader& set, Size size,
                   const std::function<void(std::vector<Frame>)>& use) const;

  // `empty`, with all the ROIs of the set.
  recognise::Examples examples(const dataset::Reader& set, recognise::Examples empty) const;
};

}  // namespace vein::cli
