#pragma once

#include "core/json_file.h"
#include "core/property.h"

namespace vein::cli {

inline constexpr const char* kReportFile = "report.json";

// Where a command's results go: tables to standard output, and files where the user asked for them.
struct ReportFiles {
  JsonFormat format;
  std::string json_file;
  std::string folder;
  Access access = Access::usual;  // of the folder and its files

  Properties properties() {
    return {{"json", &json_file, {}, "Write the results to this file; - is standard output"}};
  }

  // A folder that holds a report of this format may be written again. Any other files are a stranger's.
  void check() const;
  // Marks the folder as ours, so that other files may go into it before the report does.
  void claim_folder() const;
  // `files` go into the folder, by name.
  void write(const nlohmann::json& report, const std::string& tables,
             const std::map<std::string, std::string>& files) const;
};

}  // namespace vein::cli
