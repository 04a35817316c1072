// File access whose failures are Errors that name the path and the remedy.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace vein {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, int error_number);

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// Refuses a file of more than `most_bytes` without reading it.
std::string read_file(const fs::path& path, std::uintmax_t most_bytes);

// Throws if `folder` could not be made or written to. It makes nothing.
void check_writable(const fs::path& folder);

// Throws if the output `path` is a folder, or ends like one. `example` is for the message.
void check_names_file(const fs::path& path, const char* example);

void make_folders(const fs::path& path);

// Writes `temporary` and renames it to `path`, so that `path` is either absent, as before, or whole.
void write_whole(const fs::path& path, const fs::path& temporary, std::string_view bytes);

// The same, with the bytes on the disk before the rename, so that it also holds after a power cut.
void write_durably(const fs::path& path, const fs::path& temporary, std::string_view bytes);

// The same for a file that the user named, with the temporary beside it. It makes the folder.
void save_file(const fs::path& path, std::string_view bytes);

void rename_file(const fs::path& from, const fs::path& to);

// Flushes the whole file system that holds `path`: one call for a batch of files.
void sync_file_system(const fs::path& path);

}  // namespace vein
