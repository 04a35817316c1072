#include "options.h"

#include "decimal.h"

namespace vein::cli {
namespace {

void add_option(CLI::App& command, const std::string& name, const char* help, const Choice& choice) {
  const auto choose = [choice](const std::string& value) {
    choice.set(static_cast<int>(std::ranges::find(choice.names, value) - choice.names.begin()));
  };
  command.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(std::vector<std::string>(choice.names.begin(), choice.names.end())))
      ->default_str(choice.names.at(choice.get()));
}

void add_option(CLI::App& command, const std::string& name, const char* help, bool* field) {
  command.add_flag(name, *field, help);
}

void add_option(CLI::App& command, const std::string& name, const char* help, std::string* field) {
  command.add_option(name, *field, help)->capture_default_str();
}

template <class Number>
void add_option(CLI::App& command, const std::string& name, const char* help, Number* field) {
  command.add_option(name, *field, help)->transform(decimal)->capture_default_str();
}

}  // namespace

void add_options(CLI::App& command, const Properties& properties) {
  for (const Property& property : properties) {
    std::visit(
        [&](const auto& field) {
          add_option(command, std::string("--") + property.name, property.description, field);
        },
        property.field);
  }
}

}  // namespace vein::cli
