#include "flow/learner.h"

#include "core/resample.h"

namespace vein::flow {
namespace {

constexpr int kOtherPartners = 3;
constexpr std::size_t kRememberedFingers = 1000;

}  // namespace

std::function<void()> Learner::add(const Frame& roi) {
  const std::optional<std::string> name = roi.sample.finger_tag();
  if (!name || roi.sample.key.variant != 0) return nullptr;
  const auto shot = std::make_shared<const Grey>(resized(roi.picture, kLearningSize));
  const auto known = std::ranges::find(recent_, *name, &Finger::name);
  if (known == recent_.end()) {
    recent_.push_front({*name, shot, source_checksum(roi)});
    if (recent_.size() > kRememberedFingers) recent_.pop_back();
    return nullptr;
  }

  if (learnt_before_.contains(known->checksum)) return nullptr;

  auto work = [this, shot, first = known->first, others = known->others] {
    const auto from = [&shot](const Shot& earlier) {
      return key_displacement(sift_flow(earlier->view(), shot->view()));
    };
    const Displacement from_first = from(first);
    std::vector<Displacement> from_others;
    std::ranges::transform(others, std::back_inserter(from_others), from);
    const std::scoped_lock lock(mutex_);
    ++learnt_.from_first[from_first];
    for (const Displacement& displacement : from_others) ++learnt_.others[displacement];
  };
  // Reservoir sampling.
  const int place = Random(0).at(known->later_shots).integer(0, known->later_shots);
  if (known->later_shots++ < kOtherPartners) {
    known->others.push_back(shot);
  } else if (place < kOtherPartners) {
    known->others[place] = shot;
  }
  const std::scoped_lock lock(mutex_);
  if (known->later_shots == 1 && learnt_.fingers.size() < kRememberedFingers)
    learnt_.fingers.insert(known->checksum);
  return work;
}

Learnt Learner::learnt() const {
  const std::scoped_lock lock(mutex_);
  return learnt_;
}

}  // namespace vein::flow
