// The grouping that a CSV file gives.
#include <fmt/ranges.h>
#include <glib.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "dataset/grouping.h"
#include "dataset/image_file.h"
#include "dataset/text.h"

namespace vein::dataset {
namespace {

constexpr std::uintmax_t kLargestList = std::uintmax_t{512} << 20U;

using Row = std::vector<std::string>;

// A line's cells, without the spaces around them.
class Splitter {
 public:
  explicit Splitter(char separator)
      : cell_(fmt::format(R"re((?:^|[{0}]) *(?:"((?:[^"]|"")*)"|([^{0}]*?))[ \x{{a0}}]*(?=[{0}]|$))re",
                          separator)) {}

  Row operator()(const std::string& line) const {
    const std::string marked = " " + line;  // so that an empty first cell is not an empty match
    Row row;
    std::optional<Pattern::Match> match = cell_.search(marked);
    for (bool more = match.has_value(); more; more = match->next()) {
      std::string& cell = row.emplace_back((*match)[1]);
      for (std::size_t at = 0; (at = cell.find("\"\"", at)) != std::string::npos;) cell.erase(at++, 1);
      cell += (*match)[2];
    }
    return row;
  }

 private:
  Pattern cell_;
};

// Where the header puts each thing that a row says.
struct Columns {
  std::size_t path = 0;
  std::vector<std::size_t> finger;
  std::vector<std::size_t> order;
};

std::optional<Columns> columns_of(const Row& header) {
  const auto named = [&header](std::initializer_list<const char*> expressions) {
    std::vector<std::size_t> found;
    for (const char* expression : expressions) {
      const Pattern pattern(fmt::format("^({})([ _-]?(id|name|no|number|code))?$", expression));
      for (std::size_t i = 0; i < header.size(); ++i) {
        if (pattern.finds(header[i])) found.push_back(i);
      }
    }
    return found;
  };
  const std::vector<std::size_t> path = named({"((file|image)[ _-]?)?path", "file", "image"});
  if (path.empty() || named({"finger|identity"}).empty()) return std::nullopt;
  return Columns{
      path.front(),
      named({"subject|person|user|participant|patient|volunteer|donor", "hand|side", "finger|identity"}),
      named({"session|visit", "shot"})};
}

class ListReader {
 public:
  explicit ListReader(fs::path list) : list_(std::move(list)) {}

  void read(const std::string& line) {
    ++line_;
    if (!split_) {
      find_header(line);
      return;
    }
    Row row = (*split_)(line);
    if (std::ranges::all_of(row, &std::string::empty) || row == header_) return;
    row.resize(std::max(row.size(), header_.size()));
    std::string& file = row[columns_.path];
    if (!is_image(file))
      fail(fmt::format("{:?} is not the name of a BMP, PNG, JPEG, TIFF or PGM file", file));
    std::ranges::replace(file, '\\', '/');
    const auto cells = [&row](const std::vector<std::size_t>& columns) {
      Row chosen;
      for (const std::size_t column : columns) chosen.push_back(as_text(plain_forms(row[column])));
      return chosen;
    };
    const Row finger = cells(columns_.finger);
    if (std::ranges::any_of(finger, &std::string::empty)) fail("a cell that names the finger is empty");
    Shot shot{fs::path(file).lexically_normal(), fmt::format("{}", fmt::join(finger, "/")), Kind::frames,
              fmt::format("{} {}", fmt::join(cells(columns_.order), " "), line_)};
    check_other_columns(row, shot.finger);
    const auto [known, added] = fingers_.try_emplace(shot.file, shot.finger);
    if (known->second != shot.finger) fail(fmt::format("{} is already listed as {}", file, known->second));
    if (added) grouping_.shots.push_back(std::move(shot));
  }

  Grouping finish() {
    if (grouping_.shots.empty()) {
      throw Error(Error::Kind::input,
                  "{} needs a header row with the columns path and finger, and then a row for each image",
                  list_.string());
    }
    return std::move(grouping_);
  }

 private:
  void find_header(const std::string& line) {
    static const Pattern mentions("finger|identity");
    if (!mentions.finds(line)) return;
    for (const char separator : {',', ';', '\t', '|'}) {
      const Splitter split(separator);
      header_ = split(line);
      if (const std::optional<Columns> columns = columns_of(header_)) {
        columns_ = *columns;
        split_ = split;
        return;
      }
    }
  }

  // "index" alone names no finger if a column that we do not know says whose it is.
  void check_other_columns(const Row& row, const std::string& finger) {
    static const Pattern whose("^(id|.*name|who|owner|client|employee|customer|member)$");
    const Row& first = first_rows_.try_emplace(finger, row).first->second;
    for (std::size_t i = 0; i < header_.size() && columns_.finger.size() == 1; ++i) {
      if (i == columns_.path || row[i] == first[i] || !whose.finds(header_[i])) continue;
      fail(
          fmt::format("the column {0} differs within the finger {1}. Rename it subject if it names the "
                      "person, or else remove it",
                      header_[i], finger));
    }
  }

  [[noreturn]] void fail(const std::string& why) const {
    throw Error(Error::Kind::input, "{}, line {}: {}", list_.string(), line_, why);
  }

  fs::path list_;
  std::size_t line_ = 0;
  std::optional<Splitter> split_;
  Row header_;
  Columns columns_;
  std::map<std::string, std::string> fingers_;  // of each file
  std::map<std::string, Row> first_rows_;       // of each finger
  Grouping grouping_{"list"};
};

}  // namespace

Grouping by_list(const fs::path& list) {
  std::string text = read_file(list, kLargestList);
  if (g_utf8_validate_len(text.data(), text.size(), nullptr) == FALSE) {
    throw Error(Error::Kind::input, "{} is not UTF-8 text: save it as \"CSV UTF-8\"", list.string());
  }
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  ListReader reader(list);
  // A line ends only outside quotes.
  std::string line;
  bool quoted = false;
  char before = 0;
  for (const char c : text) {
    const bool second_half = std::exchange(before, c) == '\r' && c == '\n';
    quoted = quoted != (c == '"');
    if (quoted || (c != '\n' && c != '\r')) {
      line += c;
    } else if (!second_half) {
      reader.read(std::exchange(line, ""));
    }
  }
  if (quoted) throw Error(Error::Kind::input, "{} has a quotation mark that is never closed", list.string());
  reader.read(line);
  return reader.finish();
}

}  // namespace vein::dataset
