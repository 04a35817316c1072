// A network frees tensors that malloc would hand back to the kernel, only to fault them in again for the next
// frame. That can take a third of the time.
#pragma once

namespace vein {

// Makes the whole process keep up to this many MiB, whatever it had chosen. It is not for elements.
void keep_freed_tensors(int mib = 1024);

// Enough for one frame's layers. It changes no setting: glibc keeps twice the largest block that a process
// has freed, unless the process has chosen otherwise.
void keep_small_tensors();

}  // namespace vein
