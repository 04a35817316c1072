#pragma once

#include <cstdint>
#include <string_view>

#include "core/image.h"

namespace vein {

// CRC-32, going on from that of what came `before`.
std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0);

inline std::string_view bytes_of(const Grey& picture) {
  return {reinterpret_cast<const char*>(picture.elements().data()), picture.elements().size()};
}

}  // namespace vein
