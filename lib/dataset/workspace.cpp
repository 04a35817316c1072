#include "dataset/workspace.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>

namespace vein::dataset {
namespace {

constexpr const char* kStaging = ".staging";

// The kernel drops a lock when its holder dies. Without `wait`, the result is -1 if another writer holds it.
Descriptor lock_file(const fs::path& path, bool wait) {
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file.get() < 0) {
    if (wait) fail_to_write(path.parent_path(), errno);
    return file;
  }
  while (::flock(file.get(), wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return Descriptor(-1);
    if (errno != EINTR) fail_to_write(path, errno);
  }
  return file;
}

}  // namespace

Workspace::Workspace(fs::path root) : root_(std::move(root)) {
  make_folders(root_ / kStaging);
  const Descriptor held = lock();
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_ / kStaging)) {
    const bool staging =
        entry.is_directory(ignored) && entry.path().filename().string().starts_with("writer-");
    if (staging && lock_file(entry.path() / "alive", false).get() >= 0) fs::remove_all(entry.path(), ignored);
  }
  for (int number = 0; staging_.empty() || fs::exists(staging_); ++number) {
    staging_ = root_ / kStaging / fmt::format("writer-{}", number);
  }
  make_folders(staging_);
  fs::permissions(staging_, fs::perms::owner_all, ignored);  // real captures pass through it
  alive_ = lock_file(staging_ / "alive", true);
}

Workspace::~Workspace() {
  try {
    const Descriptor held = lock();
    alive_ = Descriptor(-1);
    fs::remove_all(staging_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next writer clears up
  }
}

fs::path Workspace::temporary() const { return staging_ / fmt::format("{}.part", names_++); }

Descriptor Workspace::lock() const { return lock_file(root_ / kStaging / "lock", true); }

}  // namespace vein::dataset
