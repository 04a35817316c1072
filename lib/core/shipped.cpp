#include "core/shipped.h"

#include <dlfcn.h>

namespace vein {

fs::path shipped_file(const char* name) {
  Dl_info library{};
  ::dladdr(reinterpret_cast<const void*>(&shipped_file), &library);
  const fs::path folder = fs::path(library.dli_fname).parent_path();
  const fs::path built = folder / "../models" / name;
  return fs::exists(built) ? built : folder / VEIN_MODELS_FROM_LIBDIR / name;
}

}  // namespace vein
