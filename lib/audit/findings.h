#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>

namespace vein::audit {

// The faults of a data set, by kind. What it holds does not depend on the order in which they were added.
class Findings {
 public:
  // One more of this kind, at the file or finger `where`. A report puts their number after the message.
  void add(const std::string& kind, std::string message, std::string where);
  // A fault of the whole set.
  void add_general(const std::string& kind, std::string message);
  void add(const Findings& others);

  std::size_t count(const std::string& kind) const;
  void remove(const std::string& kind) { kinds_.erase(kind); }
  nlohmann::json to_json() const;

 private:
  struct Finding {
    std::string message;
    std::size_t count = 0;
    std::set<std::string> examples;
  };

  void merge(const std::string& kind, const Finding& more);

  std::map<std::string, Finding> kinds_;
};

}  // namespace vein::audit
