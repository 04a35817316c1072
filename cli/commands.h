#pragma once

#include "command.h"

namespace vein::cli {

// Each adds a subcommand that runs when the line is parsed, and throws if it fails.
void add_generate(const Command& parent);
void add_train_renderer(const Command& parent);
void add_train_finder(const Command& parent);
void add_train_variations(const Command& parent);
void add_train_recogniser(const Command& parent);
void add_evaluate(const Command& parent);
void add_protocol(const Command& parent);
void add_identify(const Command& parent);
void add_gallery(const Command& parent);
void add_export(const Command& parent);
void add_audit(const Command& parent);

// Those that train, evaluate, audit or export. They are in a module of their own.
extern "C" void add_tool_commands(const Command& program);

}  // namespace vein::cli
