#include <ATen/ops/tensor.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "evaluate/trial.h"
#include "helpers.h"
#include "properties.h"
#include "recognise/arcface.h"
#include "recognise/recogniser.h"

namespace vein::test::recognise_suite {
namespace {

using namespace recognise;

Trace grown(std::uint64_t seed, std::int64_t identity) {
  return {{{}, {.key = {seed, identity}, .origin = Origin::synthetic}}, ""};
}

Trace captured(std::uint64_t picture, const std::string& finger, std::string_view set = "") {
  return {{random_picture({8, 8}, picture), {.finger = finger}}, set};
}

// The sample lies 60 degrees from its own centre and 30 from the other.
TEST(ArcFace, AddsTheMarginToTheAngleOfTheOwnClassAlone) {
  const at::Tensor embedding = at::tensor({0.5F, std::sqrt(0.75F)}).view({1, 2});
  const at::Tensor centres = at::tensor({3.0F, 0.0F, 0.0F, 0.2F}).view({2, 2});
  const double expected = std::log1p(std::exp(4 * (std::cos(radians(30)) - std::cos(radians(60) + 0.5))));
  EXPECT_NEAR(arcface_loss(embedding, centres, at::tensor({std::int64_t{0}}), 4, 0.5).item<double>(),
              expected, 1e-5);
}

RC_GTEST_PROP(Seen, KnowsExactlyItsSyntheticFingersAfterBeingStored, (std::uint64_t seed)) {
  Random random(seed);
  Seen seen;
  std::vector<bool> added;
  for (int i = 0; i < 40; ++i) {
    if (added.emplace_back(random.chance(0.5))) seen.add(grown(kReservedSeed + i % 2, i / 2));
  }
  const Seen stored(seen.to_json());
  for (int i = 0; i < 40; ++i)
    RC_ASSERT(stored.overlap({{grown(kReservedSeed + i % 2, i / 2)}}).certain == (added[i] ? 1 : 0));
}

TEST(Seen, ANameProvesAFingerOnlyInAPublicSet) {
  Seen seen;
  seen.add(captured(1, "001"));
  seen.add(captured(2, "002", "UTFVP"));
  EXPECT_EQ(seen.overlap({{captured(3, "002", "UTFVP")}}).certain, 1);
  EXPECT_EQ(seen.overlap({{captured(3, "002", "SDUMLA")}}).certain, 0);
  const Overlap own = seen.overlap({{captured(3, "001")}});
  EXPECT_EQ(std::pair(own.certain, own.by_name_alone), std::pair(0, 1));
}

TEST(Recogniser, ScoresTheCosineAndItsSearchNeverLess) {
  const Recogniser recogniser(load_model("default"));
  const Grey one = random_picture(kRoiSize, 1);
  const Grey other = random_picture(kRoiSize, 2);
  const std::vector<float> a = recogniser.embed(one);
  const std::vector<float> b = recogniser.embed(other);
  EXPECT_NEAR(std::inner_product(a.begin(), a.end(), a.begin(), 0.0), 1, 1e-5);
  const evaluate::Scorer scorer = recogniser.scorer("");
  const evaluate::Similarities found = scorer.enrol(one)(scorer.probe(other, true), true);
  EXPECT_NEAR(found.aligned, std::inner_product(a.begin(), a.end(), b.begin(), 0.0), 1e-4);
  EXPECT_GE(found.searched, found.aligned);
}

TEST(Trial, TheIntervalOfAMeanCoversTheSpreadOfItsSeeds) {
  const evaluate::Rate mean =
      evaluate::mean_of_seeds({{std::vector(1001, 0.25)}, {std::vector(1001, 0.75)}}, "arm");
  EXPECT_EQ(mean.value(), 0.5);
  EXPECT_EQ(mean.interval(), std::pair(0.25, 0.75));
}

RC_GTEST_PROP(Seen, KnowsExactlyTheFingersThatWereAddedInAnyOrder,
              (const std::vector<std::uint8_t>& numbers)) {
  const auto trace_of = [](int number) {
    return recognise::Trace(
        {{}, {.key = {.seed = number % 2U, .identity = number / 2 % 16}, .origin = Origin::synthetic}}, "");
  };
  std::array<recognise::Seen, 2> halves;
  for (std::size_t i = 0; i < numbers.size(); ++i) halves.at(i % 2).add(trace_of(numbers[i]));
  halves[0].add(halves[1]);
  const recognise::Seen stored(halves[0].to_json());
  for (int number = 0; number < 32; ++number) {
    const bool added = std::ranges::any_of(numbers, [number](int one) { return one % 32 == number; });
    RC_ASSERT(stored.overlap({{trace_of(number)}}).certain == (added ? 1 : 0));
  }
}

}  // namespace
}  // namespace vein::test::recognise_suite
