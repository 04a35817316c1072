#pragma once

namespace vein::cli {

// After this, the first Ctrl-C or SIGTERM only asks for a stop. Another, two seconds later, kills.
void catch_interrupts();
bool interrupted();

// Says how to go on, and ends the command with the exit status of the signal.
[[noreturn]] void stop_interrupted();

}  // namespace vein::cli
