#pragma once

#include <string>

namespace vein::app {

// CLI11 and GStreamer would read a number such as 00100, the name of an identity's folder, as octal.
inline std::string decimal(std::string text) {
  while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') text.erase(0, 1);
  return text;
}

}  // namespace vein::app
