// The fingers that a recogniser was trained on, so that it is never tested on them. It holds no name and no
// picture, only numbers and checksums.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <set>

#include "core/sample.h"

namespace vein::recognise {

constexpr int kTracedFiles = 4;

// What tells the finger of an image again.
struct Trace {
  // `set_name` is that of a public set, whose fingers have the same names in every copy, or else is empty.
  Trace(const Frame& frame, std::string_view set_name);

  std::optional<std::pair<std::uint64_t, std::int64_t>> grown;  // the seed and identity of a synthetic finger
  std::optional<std::uint32_t> capture;
  std::optional<std::uint32_t> name;
  std::optional<std::uint32_t> public_name;
};

// How many of the fingers of a test were in training.
struct Overlap {
  int certain = 0;
  int by_public_name = 0;  // of those
  int by_name_alone = 0;
};

class Seen {
 public:
  Seen() = default;
  explicit Seen(const nlohmann::json& stored);

  void add(const Trace& trace);
  void add(const Seen& other);
  nlohmann::json to_json() const;

  // Each entry is the images of one finger.
  Overlap overlap(const std::vector<std::vector<Trace>>& fingers) const;

 private:
  using Grown = std::pair<std::uint64_t, std::int64_t>;

  void add_run(Grown first, std::int64_t end);
  bool has(const Grown& finger) const;

  // From a seed and an identity to the end of their run. No two runs touch.
  std::map<Grown, std::int64_t> runs_;
  std::set<std::uint32_t> captures_;
  std::set<std::uint32_t> names_;
};

// Throws if `model` has seen any of the fingers of `set`. Returns a note if it may have.
std::optional<std::string> check_unseen(const Overlap& overlap, const std::string& model,
                                        const std::string& set);

}  // namespace vein::recognise
