#pragma once

#include <map>
#include <nlohmann/json.hpp>

namespace vein {

// What a command that measures gives.
struct Report {
  nlohmann::json data;
  std::string tables;                        // for a terminal
  std::map<std::string, std::string> files;  // for a folder, by name
  bool personal = false;                     // whether it names or shows a real finger
};

}  // namespace vein
