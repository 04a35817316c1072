// Preloaded, it numbers the calls that change what lies below VEIN_FAULT_FOLDER, and brings VEIN_FAULT about
// at number VEIN_FAULT_AT. A write is then half done. With no number, it prints "moment" for each.
//
//   kill    SIGKILL
//   full    from then on, nothing that needs room succeeds
//   vanish  the folder is renamed to NAME.gone
//   sync    no sync of the file system succeeds, at any number

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

namespace {

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string path_of(int file) {
  std::array<char, 4096> path{};
  return ::readlink(("/proc/self/fd/" + std::to_string(file)).c_str(), path.data(), path.size() - 1) > 0
             ? path.data()
             : "";
}

// Returns whether the call is to fail for want of room. `begin` does its first half.
bool meets_full_disk(const std::string& path, const std::function<void()>& begin = [] {}) {
  static std::atomic<long> calls = 0;
  const std::string folder = variable("VEIN_FAULT_FOLDER");
  if (folder.empty() || !(path + "/").starts_with(folder + "/")) return false;
  if (variable("VEIN_FAULT_AT").empty()) return std::fputs("moment\n", stderr) < 0;
  const long since = calls++ - std::stol(variable("VEIN_FAULT_AT"));
  const std::string fault = variable("VEIN_FAULT");
  if (since == 0 && fault == "vanish")
    real<decltype(::rename)>("rename")(folder.c_str(), (folder + ".gone").c_str());
  if (since < 0 || fault == "vanish") return false;
  if (since == 0) begin();
  if (fault == "kill") ::kill(::getpid(), SIGKILL);
  errno = ENOSPC;
  return true;
}

// It needs no room, and counts only where VEIN_FAULT_DELETIONS is set.
void before_deletion(const std::string& path) {
  if (!variable("VEIN_FAULT_DELETIONS").empty()) meets_full_disk(path);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" {

ssize_t write(int file, const void* bytes, std::size_t count) {
  auto* const call = real<decltype(::write)>("write");
  return meets_full_disk(path_of(file), [&] { call(file, bytes, count / 2); }) ? -1
                                                                               : call(file, bytes, count);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return meets_full_disk(path) ? -1 : real<decltype(::mkdir)>("mkdir")(path, mode);
}

int rename(const char* from, const char* to) noexcept {
  return meets_full_disk(to) ? -1 : real<decltype(::rename)>("rename")(from, to);
}

int remove(const char* path) noexcept {
  before_deletion(path);
  return real<decltype(::remove)>("remove")(path);
}

int unlinkat(int folder, const char* name, int flags) noexcept {
  before_deletion(name[0] == '/' ? name : path_of(folder));
  return real<decltype(::unlinkat)>("unlinkat")(folder, name, flags);
}

// No power is cut, so these two need not wait for the disk.
int fsync(int file) { return meets_full_disk(path_of(file)) ? -1 : 0; }

int syncfs(int file) noexcept {
  errno = EIO;
  return variable("VEIN_FAULT") == "sync" || meets_full_disk(path_of(file)) ? -1 : 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
