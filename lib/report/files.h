#pragma once

#include "base/json_file.h"
#include "base/property.h"
#include "report/report.h"

namespace vein {

inline constexpr const char* kReportFile = "report.json";

// Where a command's results go: tables for standard output, and files where the user asked for them.
struct ReportFiles {
  JsonFormat format;
  std::string json_file;
  std::string folder;

  Properties properties() {
    return {{"json", &json_file, {}, "Write the results to this file; - is standard output"}};
  }

  // A folder that holds a report of this format may be written again. Any other files are a stranger's.
  void check() const;
  // Marks the folder as ours, so that other files may go into it before the report does.
  void claim_folder(bool personal) const;
  // Returns what is for standard output.
  [[nodiscard]] std::string write(const Report& report) const;
};

}  // namespace vein
