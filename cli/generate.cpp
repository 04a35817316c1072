#include "base/error.h"
#include "base/shipped.h"
#include "commands.h"
#include "dataset/writer.h"
#include "interrupt.h"
#include "progress.h"
#include "render/model.h"
#include "synthesis.h"

namespace vein::cli {
namespace {

struct GenerationRequest {
  std::string folder;

  std::string scheduler;
  int threads = 0;
  bool vessels = false;
  Synthesis synthesis;

  Properties properties() {
    return {{"threads", &threads, {0, 1024}, "Threads; 0 takes all cores"},

            {"scheduler", &scheduler, {}, "The address of a Dask scheduler, whose workers then do the work"}};
  }
};

// Dask's client is in Python, which takes this process's place.
[[noreturn]] void hand_to_dask(const GenerationRequest& request, const Pipeline& checked) {
  // Workers start in other folders.
  std::vector<Assignment> assignments = request.synthesis.assignments("veinsink");
  assignments.push_back({"veinsink", "location", request.folder});
  nlohmann::json job{{"scheduler", request.scheduler}, {"folder", request.folder}};
  for (auto& [element, property, value] : assignments) {
    const bool model = property == "model" && value != kShipped && value != render::kNoModel;
    job["settings"].push_back(
        {element, property, model || property == "location" ? fs::absolute(value).string() : value});
  }
  for (const char* count : {"first-identity", "identities", "samples", "shard-size"})
    job[count] = checked.total(count);
  ::execlp("python3", "python3", "-P", "-m", "gstvein.cluster", job.dump().c_str(), nullptr);
  throw Error(Error::Kind::settings, "--scheduler needs python3 on the PATH, with gstvein and distributed");
}

void generate(GenerationRequest& request) {
  check_ranges(request.properties());
  if (request.vessels) request.synthesis.options.push_back({"veinsink", "vessels", "true"});
  const std::unique_ptr<Pipeline> pipeline = request.synthesis.pipeline("veinsink", request.threads);
  pipeline->set("veinsink", "location", request.folder);
  if (!request.scheduler.empty()) hand_to_dask(request, *pipeline);
  catch_interrupts();
  double seconds = 0;
  {
    Progress progress(app::ImageCounts(*pipeline).wanted, "images");
    pipeline->run(to_standard_error(), [&] {
      const app::ImageCounts counts(*pipeline);
      progress.show(counts.written + counts.skipped, counts.skipped);
      return !interrupted();
    });
    seconds = progress.seconds();
  }
  const app::ImageCounts counts(*pipeline);
  if (!counts.finished() && interrupted()) throw Interrupted();
  counts.check_finished();
  fmt::print("{}\n", app::describe_result(request.folder, counts.written, counts.skipped, seconds));
}

}  // namespace

void add_generate(const Command& parent) {
  auto request = std::make_shared<GenerationRequest>();
  const Command command = parent.subcommand("generate", "Write a labelled data set, or finish one",
                                            "out --identities 100 --samples 10");
  command.text("DIR", &request->folder, "The data set's folder", true);
  Synthesis& synthesis = request->synthesis;
  synthesis.forward(command, "veintopologysrc", "identities", "INT", "Number of fingers [100]");
  synthesis.forward(command, "veintopologysrc", "samples", "INT", "Images of each finger [10]");
  synthesis.forward(command, "veintopologysrc", "first-identity", "INT", "Number of the first finger [0]");
  synthesis.forward(command, "veintopologysrc", "seed", "INT", "Another seed gives other fingers [0]");
  synthesis.forward(command, "veinsink", "format", "{folder,webdataset}",
                    "Folders of files, or WebDataset shards [folder]");
  synthesis.forward(command, "veintopologysrc", "device", "NAME", "cpu, cuda or cuda:N [cpu]");
  command.options({{"vessels", &request->vessels, {}, "Also store each sample's vessel graph"}});
  synthesis.add_to(command);
  command.options(request->properties());
  command.on_run([request] { generate(*request); });
}

}  // namespace vein::cli
