
#include <mutex>

#include "callbacks.h"
#include "capture/blank.h"
#include "experiment/set_evaluation.h"
#include "recognise/recogniser.h"
#include "report/files.h"

namespace vein::python {
namespace {

// The caller's function gets all ROIs as (N, H, W), with black for a failure to acquire, and the pairs as (M,
// 2).
experiment::NamedMatcher callers_matcher(nb::handle function, Size size) {
  check_ranges({{"width", &size.width, {8, 4096}, ""}, {"height", &size.height, {8, 4096}, ""}});
  return {.scorer = {"given", size},
          .score = [function, size](const std::vector<evaluate::Original>& images,
                                    const std::vector<evaluate::Pair>& pairs) {
            const auto width = static_cast<std::size_t>(size.width);
            const auto height = static_cast<std::size_t>(size.height);
            std::vector<std::uint8_t> pixels(images.size() * height * width);
            for (std::size_t row = 0; row < images.size() * height; ++row) {
              if (const evaluate::Original& image = images[row / height]; image.acquired()) {
                std::copy_n(image.roi.view().row(static_cast<int>(row % height)), width,
                            &pixels[row * width]);
              }
            }
            std::vector<std::int64_t> numbers;
            for (const evaluate::Pair& pair : pairs)
              numbers.insert(numbers.end(), {pair.enrolled, pair.probe});
            const nb::gil_scoped_acquire interpreter;
            return nb::cast<std::vector<float>>(
                function(owned_array(std::move(pixels), {images.size(), height, width}).cast(),
                         owned_array(std::move(numbers), {pairs.size(), 2}).cast()));
          }};
}

// Returns the report as JSON, and what was said on the way: information, and then warnings.
std::tuple<std::string, std::vector<std::string>, std::vector<std::string>> evaluate_folder(
    const nb::dict& given, const std::vector<std::string>& names, nb::handle function,
    std::pair<int, int> size, const std::string& folder) {
  dataset::ReaderSettings reading;
  capture::ExtractionSettings extraction;
  experiment::EvaluationSettings settings{.score_files = !folder.empty()};
  int threads = 0;
  assign_all(reading.properties() + extraction.properties() + settings.properties() +
                 Properties{{"threads", &threads, {0, 1024}, ""}},
             given, "vein evaluate --help");
  std::vector<experiment::NamedMatcher> matchers = experiment::matchers_named(names, extraction.normalise);
  if (!function.is_none())
    matchers.insert(matchers.begin(), callers_matcher(function, {size.first, size.second}));
  const ReportFiles output{experiment::kEvaluationFormat, "", folder};
  output.check();

  const nb::gil_scoped_release others;
  std::mutex mutex;
  std::array<std::vector<std::string>, 2> said;
  const auto saying = [&](std::size_t kind) {
    return [&, kind](const std::string& text) {
      const std::scoped_lock lock(mutex);
      said.at(kind).push_back(text);
    };
  };
  const Monitor monitor{{saying(0), saying(1)}, [](std::int64_t, const char*) {
                          return [](std::int64_t, std::int64_t) { check_signals(); };
                        }};
  dataset::Reader set(reading);
  set.describe(monitor.remarks);
  const Report report =
      experiment::evaluate_set({std::move(set), extraction, threads, monitor}, matchers, settings);
  if (!folder.empty()) experiment::remove_earlier_scores(folder);
  std::ignore = output.write(report);
  return {report.data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), said[0], said[1]};
}

// Two frames from one scanner score high whatever fingers they show. No camera's frames are as long as our
// ROIs.
void check_is_roi(const Grey& picture) {
  const auto [across, along] = std::minmax({picture.width(), picture.height()});
  if (along >= 3 * across || capture::is_blank(picture.view()) ||
      capture::Finder::named(kShipped)->search(picture.view())->ready_roi > 0.5F)
    return;
  throw nb::value_error(
      "this image looks like a whole frame, and not like an ROI: give what find_roi cuts from it");
}

}  // namespace

void bind_matching(nb::module_& module) {
  nb::class_<evaluate::Scorer>(module, "Scorer")
      .def("__init__",
           [](evaluate::Scorer* self, const std::string& name) {
             const recognise::Model model = recognise::load_model(name);
             std::construct_at(self, recognise::scorer_of(model, name));
           })
      .def("score",
           [](const evaluate::Scorer& scorer, const InputPicture& a, const InputPicture& b) {
             const Grey enrolled = copy_of(a);
             const Grey probe = copy_of(b);
             const nb::gil_scoped_release others;
             check_is_roi(enrolled);
             check_is_roi(probe);
             return scorer.enrol(enrolled)(scorer.probe(probe, true), true).searched;
           })
      .def("threshold", [](const evaluate::Scorer& scorer, double false_alarms, std::size_t gallery) {
        return scorer.threshold ? std::optional(scorer.threshold(false_alarms, gallery)) : std::nullopt;
      });
  module.def("evaluate", evaluate_folder, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace vein::python
