// Every rule that has a kernel. A kernel is known by its place in this list.
#pragma once

#include <tuple>

#include "capture/normalisation_rules.h"
#include "core/depth.h"
#include "core/nv12.h"
#include "core/overlay.h"
#include "core/resample_rules.h"
#include "core/select.h"
#include "core/stamps.h"
#include "core/warp_rules.h"
#include "cuda/copies.h"
#include "flow/propagation_rules.h"
#include "flow/rules.h"
#include "perturb/convolve.h"
#include "perturb/icdg.h"
#include "render/restyle.h"
#include "render/rules.h"
#include "topology/rules.h"

namespace vein::cuda {

template <class... Rules>
using Stores = std::tuple<Store<Rules>...>;

template <class... Lists>
using Joined = decltype(std::tuple_cat(std::declval<Lists>()...));

// An optical operator's own rule is found through its family, so a new operator needs no line here.
template <class Operator>
std::tuple<> rule_of(...);
template <class Operator>
Stores<typename Operator::Rule> rule_of(int);
template <class... Operators>
Joined<decltype(rule_of<Operators>(0))...> rules_of(const perturb::Family<Operators...>&);

using Rules = Joined<
    std::tuple<Copy, MovePlaces<Affine>, MovePlaces<UndoRoll>, MovePlaces<UndoSwirl>, MovePlaces<UndoEdge>,
               Select<std::uint8_t>, Select<std::uint16_t>, Select<float>>,
    Stores<Nv12, Constant<std::uint8_t>, Constant<std::uint16_t>, Constant<float>, Coordinate, Stretch,
           CellMean, Mask, Picture, AtPlaces<Bilinear>, AtPlaces<Nearest>, Cut, Box, Levels<std::uint8_t>,
           Noise, Outline, Ink>,
    std::tuple<topology::Survey, Stamps<topology::Capsule>, Store<topology::Layers>>,
    std::tuple<Stamps<render::Spot>, render::Interleave>,
    Stores<render::Light, render::Joints, render::Coverage, render::Transmit, render::Rounded,
           render::Restyle<Upsampled::Reader>, render::Restyle<render::Backdrop>>,
    decltype(rules_of(perturb::Settings().optics)), std::tuple<perturb::MeanLevel>,
    Stores<perturb::Unrounded, perturb::Convolve, perturb::Sensor::Rule>,
    Stores<capture::Logarithm, capture::Smooth, capture::Deviation, capture::Flattened, capture::Spread>,
    std::tuple<flow::Orientations, flow::Describe, flow::Halve, flow::Propagate<flow::kWindow>,
               flow::Propagate<flow::kTopWindow>>,
    Stores<flow::Pool, flow::Guess, flow::Compare, flow::Displace, Constant<flow::Displacement>>>;

constexpr int kKernels = std::tuple_size_v<Rules>;

template <int kNumber>
using Rule = std::tuple_element_t<kNumber, Rules>;

// Calls use(number) for each kernel, with the number as a constant.
template <class Use>
void for_each_kernel(const Use& use) {
  [&]<int... kNumbers>(std::integer_sequence<int, kNumbers...>) {
    (use(std::integral_constant<int, kNumbers>()), ...);
  }(std::make_integer_sequence<int, kKernels>());
}

}  // namespace vein::cuda
