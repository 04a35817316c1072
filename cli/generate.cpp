#include <fmt/format.h>

#include "commands.h"
#include "core/error.h"
#include "dataset/writer.h"
#include "decimal.h"
#include "interrupt.h"
#include "pipeline.h"
#include "progress.h"

namespace vein::cli {
namespace {

struct Assignment {
  std::string element;
  std::string property;
  std::string value;
};

// Wherever a default differs from FVeinSyn, this is the paper's form. docs/method.md gives the reasons.
std::vector<Assignment> paper_preset() {
  return {
      {"veintopologysrc", "branching", "symmetric"},
      {"veintopologysrc", "depth-spread", "0"},
      {"veintopologysrc", "join-probability", "0"},
      {"icdgperturb", "roll-model", "swirl"},
      {"icdgperturb", "scatter-depth", "1"},
      {"icdgperturb", "scatter-ambient", "grey"},
      {"icdgperturb", "max-gain", "0"},
      {"icdgperturb", "noise", "0"},
      {"raganrender", "lighting", "identity"},
      {"veinsink", "roi-misalignment", "0"},
  };
}

struct Request {
  std::string folder;
  std::string preset = "default";
  std::string device = "cpu";
  int width = 600;
  int height = 300;
  int threads = 0;
  std::vector<Assignment> options;
  std::vector<std::string> settings;
};

Assignment parse_setting(const std::string& text) {
  const std::size_t dot = text.find('.');
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || dot > equals) {
    throw Error(Error::Kind::settings, "--set {} is not of the form ELEMENT.PROPERTY=VALUE", text);
  }
  Assignment one{text.substr(0, dot), text.substr(dot + 1, equals - dot - 1), text.substr(equals + 1)};
  if (one.element == "capsfilter" || one.property == "location" || one.property == "is-live") {
    throw Error(Error::Kind::settings, "--set cannot change {}.{}: use gst-launch-1.0 for that", one.element,
                one.property);
  }
  return one;
}

void configure(Pipeline& pipeline, const Request& request) {
  std::vector<Assignment> all = request.preset == "paper" ? paper_preset() : std::vector<Assignment>();
  all.push_back(
      {"capsfilter", "caps", fmt::format("video/x-raw,width={},height={}", request.width, request.height)});
  all.push_back({"veinsink", "location", request.folder});
  for (const char* element : {"veintopologysrc", "icdgperturb", "raganrender", "veinsink"}) {
    all.push_back({element, "threads", std::to_string(request.threads)});
  }
  all.insert(all.end(), request.options.begin(), request.options.end());
  std::ranges::transform(request.settings, std::back_inserter(all), parse_setting);
  for (const Assignment& one : all) pipeline.set(one.element, one.property, one.value);
}

void generate(const Request& request) {
  if (request.device != "cpu") {
    throw Error(Error::Kind::settings, "--device {} is not available: this build runs on the CPU only",
                request.device);
  }
  Pipeline pipeline(
      {"veintopologysrc", "capsfilter", "icdgperturb", "raganrender", "icdgperturb", "veinsink"});
  configure(pipeline, request);
  const std::int64_t wanted = pipeline.total("identities") * pipeline.total("samples");
  catch_interrupts();
  double seconds = 0;
  {
    Progress progress(wanted, "images");
    pipeline.run([&] {
      const std::int64_t skipped = pipeline.total("skipped");
      progress.show(pipeline.total("written") + skipped, skipped);
      return !interrupted();
    });
    seconds = progress.seconds();
  }
  const std::int64_t written = pipeline.total("written");
  const std::int64_t skipped = pipeline.total("skipped");
  if (written + skipped < wanted) {
    if (interrupted()) stop_interrupted();
    throw Error(Error::Kind::settings, "the stream ended after {} of {} images", written + skipped, wanted);
  }
  fmt::print("Wrote {} images to {} in {:.1f} s{}\nContact sheet: {}\n", written, request.folder, seconds,
             skipped > 0 ? fmt::format("; {} were already there", skipped) : "",
             (fs::path(request.folder) / dataset::kContactSheetFile).string());
}

}  // namespace

void add_generate(CLI::App& parent) {
  auto request = std::make_shared<Request>();
  CLI::App& command = *parent.add_subcommand("generate", "Write a labelled data set, or finish one");
  command.add_option("DIR", request->folder, "The data set's folder")->required();

  // An option that is one element's property. The element holds its default and checks its range.
  const auto forward = [&](const char* element, const std::string& property, const char* type,
                           const char* help) {
    const auto assign = [=](const std::string& value) {
      request->options.push_back({element, property, value});
    };
    return command.add_option_function<std::string>("--" + property, assign, help)->type_name(type);
  };
  forward("veintopologysrc", "identities", "INT", "Number of fingers [100]");
  forward("veintopologysrc", "samples", "INT", "Images of each finger [10]");
  forward("veintopologysrc", "first-identity", "INT", "Number of the first finger [0]");
  forward("veintopologysrc", "seed", "INT", "Another seed gives other fingers [0]");
  forward("veintopologysrc", "framing", "NAME", "whole, or crossing the frame as in most scanners [whole]");
  forward("veinsink", "format", "NAME", "folder or webdataset [folder]");
  forward("raganrender", "model", "FILE", "A renderer from `vein train renderer` [default]");
  command.add_option("--width", request->width, "Width of the images")
      ->transform(decimal)
      ->check(CLI::Range(16, kMaxSide))
      ->capture_default_str();
  command.add_option("--height", request->height, "Height of the images")
      ->transform(decimal)
      ->check(CLI::Range(16, kMaxSide))
      ->capture_default_str();
  command.add_option("--preset", request->preset, "paper follows FVeinSyn wherever our defaults differ")
      ->check(CLI::IsMember({"default", "paper"}));
  command
      .add_option("--set", request->settings,
                  "Any property, such as icdgperturb.max-rotation=5; may be repeated")
      ->type_name("ELEMENT.PROPERTY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--threads", request->threads, "Threads; 0 takes all cores")
      ->transform(decimal)
      ->check(CLI::Range(0, 1024))
      ->capture_default_str();
  command.add_option("--device", request->device, "Where to compute")->capture_default_str();
  command.callback([request] { generate(*request); });
}

}  // namespace vein::cli
