#include "evaluate/scores.h"

#include "core/parallel.h"
#include "evaluate/comparison.h"

namespace vein::evaluate {

Scores::Scores(const Matcher& matcher, const std::vector<Original>& images,
               const MakeVirtual& virtual_samples, std::vector<Pair> pairs, bool search, int threads)
    : pairs_(std::move(pairs)), scores_(pairs_.size()) {
  std::vector<Probe> probes(images.size());
  parallel_for(images.size(), threads,
               [&](std::size_t i) { probes[i] = Probe(matcher, images[i].roi.view()); });
  parallel_for(images.size(), threads, [&](std::size_t image) {
    const auto own = std::ranges::equal_range(pairs_, static_cast<int>(image), {}, &Pair::enrolled);
    if (own.empty()) return;
    const auto compare_with = [&](const Grey& roi) {
      const Enrolled enrolled(matcher, roi.view());
      for (const Pair& pair : own) {
        const Probe& probe = probes[pair.probe];
        scores_[&pair - pairs_.data()].push_back(
            {enrolled.similarity(probe), search ? enrolled.best_similarity(probe) : NAN});
      }
    };
    compare_with(images[image].roi);
    std::ranges::for_each(virtual_samples(images[image]), compare_with);
  });
  for (const auto& pair : scores_) templates_ = std::max(templates_, static_cast<int>(pair.size()));
}

float Scores::operator()(Pair pair, const Fusion& fusion) const {
  const auto& templates = scores_.at(std::ranges::lower_bound(pairs_, pair) - pairs_.begin());
  float best = 0;
  for (int i = fusion.first; i < std::min(fusion.end, static_cast<int>(templates.size())); ++i)
    best = std::max(best, templates[i][fusion.search]);
  return best;
}

std::vector<Score> Scores::verification(const Protocol& protocol, const Fusion& fusion) const {
  std::vector<Score> scores;
  scores.reserve(protocol.verification.size());
  for (const Pair& pair : protocol.verification) {
    scores.push_back(
        {(*this)(pair, fusion), protocol.finger_of[pair.enrolled], protocol.finger_of[pair.probe]});
  }
  return scores;
}

std::vector<Search> Scores::identification(const Protocol& protocol, const Fusion& fusion) const {
  std::vector<Search> searches;
  for (const Round& round : protocol.identification) {
    for (const int probe : round.probes) {
      const int finger = protocol.finger_of[probe];
      const float own = (*this)({round.gallery[finger], probe}, fusion);
      const auto rank = std::ranges::count_if(
          round.gallery, [&](int enrolled) { return (*this)({enrolled, probe}, fusion) >= own; });
      searches.push_back({finger, static_cast<int>(rank)});
    }
  }
  return searches;
}

}  // namespace vein::evaluate
