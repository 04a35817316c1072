#include "command.h"

#include <CLI/CLI.hpp>

#include "app/decimal.h"
#include "app/pipeline.h"
#include "base/error.h"
#include "base/monitor.h"
#include "base/text.h"
#include "completion.h"
#include "interrupt.h"
#include "wording.h"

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

std::string full_name(const CLI::App& command) {
  std::string name = command.get_name();
  for (const CLI::App* above = command.get_parent(); above != nullptr; above = above->get_parent())
    name.insert(0, above->get_name() + " ");
  return name;
}

const CLI::App& running_command(const CLI::App& program) {
  const CLI::App* command = &program;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  return *command;
}

Vocabulary& vocabulary() {
  static Vocabulary running;
  return running;
}

std::vector<const CLI::App*> subcommands_of(const CLI::App& command) {
  return command.get_subcommands([](const CLI::App* one) { return !one->get_name().empty(); });
}

// Its own, and those of its groups.
std::vector<const CLI::Option*> options_of(const CLI::App& command) {
  std::vector<const CLI::Option*> options;
  for (const CLI::App* group :
       command.get_subcommands([](const CLI::App* one) { return one->get_name().empty(); }))
    std::ranges::copy(group->get_options(), std::back_inserter(options));
  std::ranges::copy(command.get_options(), std::back_inserter(options));
  return options;
}

Vocabulary vocabulary_of(const CLI::App& command) {
  Vocabulary words;
  for (const CLI::Option* option : options_of(command)) {
    std::ranges::copy(option->get_lnames(), std::back_inserter(words.options));
    if (option->check_lname("set")) words.assignments = option->results();
  }
  return words;
}

// CLI11 keeps the values of a choice only as text, as in "TEXT:{folder,webdataset}".
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  if (open == std::string::npos) return {};
  return CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

// Each command comes before its subcommands.
std::vector<Completions> completions_of(const CLI::App& program) {
  std::vector<Completions> all;
  for (std::vector<const CLI::App*> commands{&program}; all.size() < commands.size();) {
    const CLI::App& command = *commands[all.size()];
    Completions& own = all.emplace_back(Completions{full_name(command)});
    for (const CLI::Option* option : options_of(command)) {
      for (const std::string& name : option->get_lnames()) own.options["--" + name] = choices_of(*option);
    }
    for (const CLI::App* one : subcommands_of(command)) {
      own.subcommands.push_back(one->get_name());
      commands.push_back(one);
    }
  }
  return all;
}

// Empty unless the line has a command or an option that does not exist.
std::string describe_unknown_word(const CLI::App& command) {
  const std::vector<std::string> unknown = command.remaining();
  if (unknown.empty()) return "";
  const bool is_option = unknown.front().starts_with("--");
  const std::string word = unknown.front().substr(0, unknown.front().find('='));
  std::vector<std::string> names;
  if (is_option) {
    for (const std::string& option : vocabulary_of(command).options) names.push_back("--" + option);
  } else {
    for (const CLI::App* one : subcommands_of(command)) names.push_back(one->get_name());
  }
  if (names.empty()) return "";
  return fmt::format("{:?} is not {} of `{}`. {}", word, is_option ? "an option" : "a command",
                     full_name(command),
                     suggestion(word, names, fmt::format("`{} --help` lists them", full_name(command))));
}

}  // namespace

Command Command::subcommand(const char* name, const char* help, const char* example) const {
  CLI::App* const added = app_->require_subcommand()->add_subcommand(name, help);
  return Command(added->footer(fmt::format("Example: {} {}", full_name(*added), example)));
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

bool Command::takes(const std::string& name) const { return app_->get_subcommand_no_throw(name) != nullptr; }

void Command::on_run(std::function<void()> run) const { app_->callback(std::move(run)); }

int run_program(int argc, char** argv, const std::function<void(const Command&)>& add) {
  CLI::App app("Synthetic and real finger-vein images", "vein");
  app.set_version_flag("--version", VEIN_VERSION);
  app.add_flag_callback(
         "--plugin-path", [] { throw CLI::CallForVersion(vein::app::plugin_folder(), 0); },
         "Print the folder of the plugins, for GST_PLUGIN_PATH")
      ->trigger_on_parse();
  app.add_flag_callback(
         "--completion", [&app] { throw CLI::CallForVersion(completion_script(completions_of(app)), 0); },
         "Print the script that completes commands and options in bash and zsh")
      ->trigger_on_parse();
  add(Command(&app));
  app.footer("Example: vein generate out --identities 100 --samples 10");
  app.failure_message([](const CLI::App* program, const CLI::Error& error) {
    const std::string unknown = describe_unknown_word(running_command(*program));
    if (unknown.empty() && running_command(*program).get_require_subcommand_min() > 0) return program->help();
    return unknown.empty() ? CLI::FailureMessage::simple(program, error) : fmt::format("vein: {}\n", unknown);
  });
  app.parse_complete_callback([&app] { vocabulary() = vocabulary_of(running_command(app)); });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  } catch (const Interrupted&) {
    return report_interruption();
  } catch (const std::exception& error) {
    fmt::print(stderr, "vein: {}\n", in_typed_words(error.what()));
    return 1;
  }
  return 0;
}

std::string in_typed_words(const std::string& message) { return vocabulary().translate(message); }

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
