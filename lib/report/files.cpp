#include "report/files.h"

namespace vein {

void ReportFiles::check() const {
  if (!json_file.empty() && json_file != "-") check_replaceable(json_file, format);
  if (folder.empty()) return;
  check_writable(folder);
  if (holds_nothing(folder)) return;
  if (!fs::exists(fs::path(folder) / kReportFile))
    throw Error(Error::Kind::write, "{} holds other files: choose a new or an empty folder", folder);
  read_json(fs::path(folder) / kReportFile, format);
}

void ReportFiles::claim_folder(bool personal) const {
  const fs::path report = fs::path(folder) / kReportFile;
  if (!fs::exists(report)) save_file(report, format.header().dump() + "\n", owner_if(personal));
}

std::string ReportFiles::write(const Report& report) const {
  const Access access = owner_if(report.personal);
  const std::string text = report.data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  if (!folder.empty()) {
    save_file(fs::path(folder) / kReportFile, text, access);
    for (const auto& [name, bytes] : report.files) save_file(fs::path(folder) / name, bytes, access);
  }
  if (!json_file.empty() && json_file != "-") save_file(json_file, text, access);
  return json_file == "-" ? text : report.tables;
}

}  // namespace vein
