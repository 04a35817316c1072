#pragma once

#include <CLI/CLI.hpp>

#include "core/property.h"

namespace vein::cli {

// An option for each property. The settings must outlive the command.
void add_options(CLI::App& command, const Properties& properties);

}  // namespace vein::cli
