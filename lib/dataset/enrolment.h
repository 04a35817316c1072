#pragma once

#include <deque>
#include <map>

#include "core/sample.h"
#include "dataset/workspace.h"

namespace vein::dataset {

// Gives frames that cannot be made again keys that the data set has never used. A named finger keeps its
// identity from run to run, a placement with no name gets a new one, and so do all the plain camera frames of
// a run. An identity is claimed by its file under records/, so that writers in several processes never
// collide.
class Enrolment {
 public:
  explicit Enrolment(const Workspace& workspace);

  // Called in stream order. A virtual sample is filed beside its parent.
  Key file(const Sample& sample);

 private:
  struct Filed {
    std::uint64_t placement;
    Key arrived_as;
    Key stored_as;
  };

  Key file_original(const Sample& sample);
  Key claim(const std::string& finger);
  void read_record(std::int64_t identity);

  const Workspace& workspace_;
  std::int64_t next_identity_ = 0;
  std::map<std::string, std::int64_t> named_;
  std::optional<Key> recording_;
  std::deque<Filed> recent_;
};

}  // namespace vein::dataset
