#include <dlfcn.h>

#include <cstdio>

#include "base/error.h"
#include "commands.h"

namespace vein::cli {
namespace {

// They take longer to build, and with LibTorch to load, than all the rest.
void load_tool_commands(const Command& program) {
  void* const module = ::dlopen("libvein-commands.so", RTLD_NOW);
  void* const entry = module != nullptr ? ::dlsym(module, "add_tool_commands") : nullptr;
  if (entry == nullptr) throw Error(Error::Kind::read, "cannot load {}", ::dlerror());
  reinterpret_cast<decltype(&add_tool_commands)>(entry)(program);
}

}  // namespace
}  // namespace vein::cli

int main(int argc, char** argv) try {
  using namespace vein::cli;
  return run_program(argc, argv, [=](const Command& program) {
    add_generate(program);
    add_identify(program);
    add_gallery(program);
    const std::string first = argc > 1 ? argv[1] : "";
    if (!program.takes(first) && first != "--version" && first != "--plugin-path")
      load_tool_commands(program);
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "vein: %s\n", error.what());
  return 1;
}
