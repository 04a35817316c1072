#pragma once

#include <CLI/CLI.hpp>

namespace vein::cli {

// Each adds a subcommand that runs when the line is parsed, and throws if it fails.
void add_generate(CLI::App& parent);
void add_train_renderer(CLI::App& parent);
void add_train_variations(CLI::App& parent);
void add_evaluate(CLI::App& parent);

}  // namespace vein::cli
