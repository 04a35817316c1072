#include "core/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "core/error.h"

namespace vein {
namespace {

// Returns 0, or the number of the error.
int write_bytes(const fs::path& path, std::string_view bytes, bool durably) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written >= 0) bytes.remove_prefix(written);
    if (written < 0 && errno != EINTR) error = errno;
  }
  if (error == 0 && durably && ::fsync(file) != 0) error = errno;
  // Network file systems report a full disk as late as this.
  if (::close(file) != 0 && error == 0) error = errno;
  return error;
}

void write_and_rename(const fs::path& path, const fs::path& temporary, std::string_view bytes, bool durably) {
  int error = write_bytes(temporary, bytes, durably);
  if (error == 0 && ::rename(temporary.c_str(), path.c_str()) != 0) error = errno;
  if (error == 0) return;
  ::unlink(temporary.c_str());
  fail_to_write(path, error);
}

}  // namespace

void fail_to_write(const fs::path& path, int error_number) {
  const bool full = error_number == ENOSPC || error_number == EDQUOT;
  throw Error(full ? Error::Kind::no_space : Error::Kind::write, "cannot write {}: {}. {}", path.string(),
              std::generic_category().message(error_number),
              full ? "Free some space and run the same command again to go on"
                   : "Check that the folder can be written to, or choose another");
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::string read_file(const fs::path& path, std::uintmax_t most_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw Error(Error::Kind::read, "cannot read {}: {}", path.string(), error.message());
  if (size > most_bytes) {
    throw Error(Error::Kind::read, "cannot read {}: its {} bytes are above the limit of {}", path.string(),
                size, most_bytes);
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error(Error::Kind::read, "cannot read {}: {}", path.string(),
                std::generic_category().message(errno));
  }
  return bytes;
}

void check_writable(const fs::path& folder) {
  fs::path nearest = fs::current_path() / folder;
  std::error_code ignored;
  while (!fs::exists(nearest, ignored) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (::access((nearest / ".").c_str(), W_OK) != 0) fail_to_write(folder, errno);
}

void check_names_file(const fs::path& path, const char* example) {
  if (path.has_filename() && !fs::is_directory(path)) return;
  throw Error(Error::Kind::settings, "-o {:?} names no file: give one such as {}", path.string(), example);
}

void make_folders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail_to_write(path, error.value());
}

void write_whole(const fs::path& path, const fs::path& temporary, std::string_view bytes) {
  write_and_rename(path, temporary, bytes, false);
}

void write_durably(const fs::path& path, const fs::path& temporary, std::string_view bytes) {
  write_and_rename(path, temporary, bytes, true);
}

void save_file(const fs::path& path, std::string_view bytes) {
  if (path.has_parent_path()) make_folders(path.parent_path());
  write_durably(path, fs::path(path) += ".part", bytes);
}

void rename_file(const fs::path& from, const fs::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) fail_to_write(to, errno);
}

void sync_file_system(const fs::path& path) {
  const Descriptor place(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (place.get() < 0 || ::syncfs(place.get()) != 0) fail_to_write(path, errno);
}

}  // namespace vein
