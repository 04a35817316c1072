// The generating pipeline, as the options of a command set it.
#pragma once

#include "app/recipe.h"
#include "command.h"

namespace vein::cli {

using app::Pipeline;

struct Synthesis : app::Recipe {
  // With no scanner named, each command takes its own default.
  Synthesis() { scanner.clear(); }

  // Adds the options that shape the pictures.
  void add_to(const Command& command);
  // Adds an option that is a property of an element, which holds its default and checks its range.
  void forward(const Command& command, const char* element, const std::string& property, const char* type,
               const char* help);
};

}  // namespace vein::cli
