#pragma once

#include "audit/audit.h"
#include "audit/sections.h"

namespace vein::audit {

// One HTML file with all its pictures and plots inside. It has no script, and loads nothing.
std::string page_of(const Audit& audit, const std::vector<Section>& sections);

}  // namespace vein::audit
