#pragma once

#include <map>
#include <string>
#include <vector>

namespace vein::cli {

// What may follow one command.
struct Completions {
  std::string command;  // as in "vein train finder"
  std::vector<std::string> subcommands;
  std::map<std::string, std::vector<std::string>> options;  // with their choices, where they have any
};

// For bash, and for zsh with bashcompinit. It serves `vein` and `./run vein`.
std::string completion_script(const std::vector<Completions>& commands);

}  // namespace vein::cli
