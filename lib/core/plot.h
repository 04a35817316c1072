#pragma once

#include <string>
#include <vector>

namespace vein {

enum class Mark { line, dashes, dots, crosses };

struct Series {
  struct Value {
    double x;
    double y;
    double weight = 1;  // a dot's area
  };

  std::string name;
  Mark mark = Mark::line;  // dashes take the colour of the series before
  std::vector<Value> points;
};

struct Plot {
  std::string title;
  std::string x_label;
  std::string y_label;
  bool logarithmic_x = false;
  std::vector<Series> series;

  std::string svg() const;
};

}  // namespace vein
