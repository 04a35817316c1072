// A subcommand and its options. It keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/property.h"

namespace CLI {
class App;
}

namespace vein::cli {

// What an option points to must outlive the command.
class Command {
 public:
  explicit Command(CLI::App* app) : app_(app) {}

  // `example` is what follows its name in a usual call.
  Command subcommand(const char* name, const char* help, const char* example) const;
  // Options that the help lists under a title.
  Command group(const char* title) const;

  // An argument such as "DATA", or an option such as "-o,--output".
  void text(const char* name, std::string* field, const char* help, bool required = false) const;
  // An option that may be repeated.
  void texts(const char* name, std::vector<std::string>* field, const char* type, const char* help) const;
  // The same, which also takes several values with commas between.
  void names(const char* name, std::vector<std::string>* field, const char* help) const;
  void call(const std::string& name, const char* type, const char* help,
            const std::function<void(const std::string&)>& use) const;
  // An option for each.
  void options(const Properties& properties) const;
  void excludes(const char* one, const char* other) const;

  // The options of `group` may be given only with `option`.
  void needs(const Command& group, const char* option) const;

  // Whether it has this subcommand.
  bool takes(const std::string& name) const;

  void on_run(std::function<void()> run) const;

 private:
  CLI::App* app_;
};

// Parses the line, and runs the subcommand that `add` gave it. Returns the exit status.
int run_program(int argc, char** argv, const std::function<void(const Command&)>& add);

// A message of the library or of an element, with each setting as an option of the running command.
std::string in_typed_words(const std::string& message);

// Sets properties from words such as "input=rois". Throws if one is not valid.
void assign(const Properties& properties, std::vector<std::string> words);

// Ends the program with a status, and no message.
[[noreturn]] void exit_with(int status);

}  // namespace vein::cli
