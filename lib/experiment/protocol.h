// `vein protocol`: what synthetic pretraining adds to real images.
#pragma once

#include "base/json_file.h"
#include "experiment/pretrainers.h"
#include "experiment/test_set_evaluator.h"
#include "report/report.h"

namespace vein::experiment {

inline constexpr JsonFormat kProtocolFormat{"gst-vein-protocol", 1, "a report from `vein protocol`"};

enum class ProtocolKind { open_set, cross_domain, sweep, identities, shots, ablation };

// The name and the description of each.
inline constexpr std::array<std::pair<const char*, const char*>, 6> kProtocolKinds{{
    {"open-set", "Train on the first half of the fingers, and test on the second"},
    {"cross-domain", "Train on all of DATA, and test on other sets"},
    {"sweep", "Open set, with several numbers of synthetic identities and samples"},
    {"identities", "Open set, with several numbers of real fingers to train on"},
    {"shots", "Train on the first few images of each finger, and test on the rest"},
    {"ablation", "Open set, with each operator alone, and without other parts of the generator"},
}};

struct ProtocolSettings {
  ProtocolKind kind = ProtocolKind::open_set;
  capture::Normalisation normalise{};
  SyntheticCounts synthetic;
  recognise::TrainingSettings pretraining;
  int tuning_steps = 0;
  double tuning_rate = 0;
  int seeds = 3;
  std::string from;
  std::string attributes;
  std::vector<std::string> tests, rivals, matchers, counts, sizes;

  Properties properties() {
    const Properties own{
        {"seeds", &seeds, {1, 100}, "Times that each training is repeated"},
        {"tuning-steps",
         &tuning_steps,
         {0, 1e7},
         "Steps of fine-tuning on the real images; 0 takes the usual"},
        {"tuning-rate", &tuning_rate, {0, 0.1}, "Highest learning rate of fine-tuning; 0 takes the usual"},
        {"attributes",
         &attributes,
         {},
         "A CSV file with a row for each finger or subject, for results by subgroup",
         Role::run}};
    return own + pretraining.properties() + synthetic.properties();
  }
};

// How a protocol gets at its data. The generator is a pipeline, which the library cannot run.
struct ProtocolData {
  std::function<dataset::RoiReader()> open_real;
  // For a name among the tests or the rivals.
  std::function<dataset::RoiReader(const std::string&)> open_other;
  // It throws at once for a wrong setting, and generates into `empty` when the examples are asked for.
  std::function<PretrainingArm(const SyntheticArm&, const recognise::Examples& empty)> generate;
};

class Protocol {
 public:
  // Reads the data. All that can be refused is refused here, before the first step of training.
  Protocol(ProtocolSettings settings, const ProtocolData& data);

  bool personal() const { return report_.personal; }
  // Trains the models that `folder` does not hold yet, and tests them all.
  Report run(const fs::path& folder) &&;

 private:
  ProtocolSettings settings_;
  ExperimentTrainer trainer_{};
  std::vector<PretrainingArm> pretrainers_;
  std::vector<recognise::Examples> real_parts_;
  std::vector<std::string> real_names_;
  std::vector<TestSetEvaluator> tests_;
  Report report_{kProtocolFormat.header()};
};

}  // namespace vein::experiment
