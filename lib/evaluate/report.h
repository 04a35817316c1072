// An evaluation's JSON, for people.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace vein::evaluate {

std::string tables_of(const nlohmann::json& report);

// SVG, by file name.
std::map<std::string, std::string> plots_of(const nlohmann::json& report);

}  // namespace vein::evaluate
