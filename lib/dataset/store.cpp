#include "dataset/store.h"

#include <charconv>

namespace vein::dataset {

std::optional<std::int64_t> leading_number(std::string_view name) {
  std::int64_t number = 0;
  const bool found = std::from_chars(name.begin(), name.end(), number).ec == std::errc();
  return found && number >= 0 ? std::optional(number) : std::nullopt;
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> paths(fs::directory_iterator(folder, absent), fs::directory_iterator());
  std::ranges::sort(paths, {}, [](const fs::path& path) {
    return std::pair(path.native().size(), std::string_view(path.native()));
  });
  return paths;
}

}  // namespace vein::dataset
