#pragma once

#include <map>

#include "core/sample.h"
#include "stream/roster.h"

namespace vein::stream {

// Gives the samples of several streams their seats in one. The fingers of a stream with no roster are
// numbered after all others, as they come.
class Register {
 public:
  explicit Register(const std::vector<std::optional<Roster>>& inputs);

  // Of the joined stream, if all its fingers are known.
  std::optional<Roster> roster() const;
  void seat(std::size_t input, Sample& sample);

 private:
  struct Input {
    bool listed = false;
    std::int64_t last_index = 0;
  };

  std::vector<Input> inputs_;
  Classes classes_;
  bool all_listed_ = true;
  std::map<std::tuple<std::size_t, std::int64_t, std::string>, std::int64_t> strangers_;
  std::map<std::int64_t, std::int64_t> originals_;  // so far, by label
  std::int64_t turns_ = 0;
};

}  // namespace vein::stream
