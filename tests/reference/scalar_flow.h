#pragma once

#include "flow/sift_flow.h"

namespace vein::test {

// SIFT flow a pixel at a time, in plain ints. The library's must give the same field.
flow::Flow scalar_sift_flow(GreyView first, GreyView second);

}  // namespace vein::test
