#include "command.h"

#include <CLI/CLI.hpp>

#include "app/decimal.h"
#include "app/pipeline.h"
#include "core/error.h"

namespace vein::cli {
namespace {

CLI::Option* add_option(CLI::App& app, const std::string& name, const char* help, const Choice& choice) {
  const auto choose = [choice](const std::string& value) {
    choice.set(static_cast<int>(std::ranges::find(choice.names, value) - choice.names.begin()));
  };
  return app.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(std::vector<std::string>(choice.names.begin(), choice.names.end())))
      ->default_str(choice.names.at(choice.get()));
}

CLI::Option* add_option(CLI::App& app, const std::string& name, const char* help, bool* field) {
  return app.add_flag(name, *field, help);
}

CLI::Option* add_option(CLI::App& app, const std::string& name, const char* help, std::string* field) {
  return app.add_option(name, *field, help)->capture_default_str();
}

template <class Number>
CLI::Option* add_option(CLI::App& app, const std::string& name, const char* help, Number* field) {
  return app.add_option(name, *field, help)->transform(vein::app::decimal)->capture_default_str();
}

}  // namespace

Command Command::subcommand(const char* name, const char* help) const {
  return Command(app_->require_subcommand()->add_subcommand(name, help));
}

Command Command::group(const char* title) const { return Command(app_->add_option_group(title)); }

void Command::text(const char* name, std::string* field, const char* help, bool required) const {
  add_option(*app_, name, help, field)->required(required);
}

void Command::texts(const char* name, std::vector<std::string>* field, const char* type,
                    const char* help) const {
  app_->add_option(name, *field, help)->type_name(type)->allow_extra_args(false);
}

void Command::names(const char* name, std::vector<std::string>* field, const char* help) const {
  app_->add_option(name, *field, help)->delimiter(',')->allow_extra_args(false);
}

void Command::call(const std::string& name, const char* type, const char* help,
                   const std::function<void(const std::string&)>& use) const {
  app_->add_option_function<std::string>(name, use, help)->type_name(type);
}

void Command::options(const Properties& properties) const {
  for (const Property& property : properties) {
    const std::string name = std::string("--") + property.name;
    std::visit([&](const auto& field) { add_option(*app_, name, property.description, field); },
               property.field);
  }
}

void Command::excludes(const char* one, const char* other) const {
  app_->get_option(one)->excludes(app_->get_option(other));
}

void Command::needs(const Command& group, const char* option) const {
  for (CLI::Option* one : group.app_->get_options()) one->needs(app_->get_option(option));
}

void Command::on_run(std::function<void()> run) const { app_->callback(std::move(run)); }

int run_program(int argc, char** argv, const std::function<void(const Command&)>& add) {
  CLI::App app("Synthetic and real finger-vein images", "vein");
  app.set_version_flag("--version", VEIN_VERSION);
  app.add_flag_callback(
         "--plugin-path", [] { throw CLI::CallForVersion(vein::app::plugin_folder(), 0); },
         "Print the folder of the plugins, for GST_PLUGIN_PATH")
      ->trigger_on_parse();
  add(Command(&app));
  CLI11_PARSE(app, argc, argv);
  return 0;
}

void assign(const Properties& properties, std::vector<std::string> words) try {
  CLI::App app;
  Command(&app).options(properties);
  for (std::string& word : words) word.insert(0, "--");
  app.parse(words);
} catch (const CLI::ParseError& error) {
  throw Error(Error::Kind::settings, "an option after a set's name is not valid: {}", error.what());
}

void exit_with(int status) { throw CLI::RuntimeError(status); }

}  // namespace vein::cli
