#include "completion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace vein::cli {

std::string completion_script(const std::vector<Completions>& commands) {
  std::string values;
  std::string options;
  // A subcommand is tried before its parent.
  for (const Completions& one : commands | std::views::reverse) {
    if (!one.subcommands.empty())
      values += fmt::format("    '{} ') words='{}' ;;\n", one.command, fmt::join(one.subcommands, " "));
    for (const auto& [option, choices] : one.options) {
      if (choices.empty()) continue;
      values += fmt::format("    '{} '*'{} ') words='{}' ;;\n", one.command, option, fmt::join(choices, " "));
    }
    options += fmt::format("    '{} '*) words='{}' ;;\n", one.command,
                           fmt::join(one.options | std::views::keys, " "));
  }
  return fmt::format(R"(_vein() {{
  local before= words= word=${{COMP_WORDS[COMP_CWORD]}} i
  for ((i = 0; i < COMP_CWORD; i++)); do
    [[ -n $before || ${{COMP_WORDS[i]##*/}} == vein ]] && before+="${{COMP_WORDS[i]##*/}} "
  done
  [[ $word == -* ]] || case $before in
{}  esac
  [[ $word == -* ]] && case $before in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _vein vein ./run)",
                     values, options);
}

}  // namespace vein::cli
