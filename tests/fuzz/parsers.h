// Every parser of ours, behind one face, for libFuzzer and for the property tests.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace vein::test {

struct Parser {
  const char* name;
  // Inputs that it takes.
  std::vector<std::string> (*examples)();
  // Reads the bytes, and uses what it got. It may throw an Error; any other exception is a fault of ours.
  void (*read)(const std::string& bytes);
};

std::span<const Parser> parsers();

}  // namespace vein::test
