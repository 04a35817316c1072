#include "commands.h"

namespace vein::cli {

void add_tool_commands(const Command& program) {
  const Command train =
      program.subcommand("train", "Learn a model", "recogniser captures -o recogniser.safetensors");
  add_train_renderer(train);
  add_train_finder(train);
  add_train_variations(train);
  add_train_recogniser(train);
  add_evaluate(program);
  add_protocol(program);
  add_audit(program);
  add_export(program);
}

}  // namespace vein::cli
