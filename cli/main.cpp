#include <CLI/CLI.hpp>
#include <cstdio>

#include "commands.h"

int main(int argc, char** argv) try {
  CLI::App app("Synthetic and real finger-vein images", "vein");
  app.set_version_flag("--version", VEIN_VERSION);
  app.require_subcommand();
  vein::cli::add_generate(app);
  CLI::App* const train = app.add_subcommand("train", "Learn a model from a folder")->require_subcommand();
  vein::cli::add_train_renderer(*train);
  vein::cli::add_train_variations(*train);
  vein::cli::add_evaluate(app);
  CLI11_PARSE(app, argc, argv);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "vein: %s\n", error.what());
  return 1;
}
