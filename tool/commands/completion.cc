#include "generated/completions.h"
#include "support/terminal.h"
#include "tool/commands/commands.h"

namespace spikebench {

void AddCompletion(Command& program, const NameLister& names) {
  struct Options {
    std::string shell = "bash";
    std::string line;
  };
  const auto options = std::make_shared<Options>();
  Command command = program.Subcommand(
      "completion", "Print a script that completes commands in a shell",
      {"source <(spikebench completion bash)", "spikebench completion fish | source"});
  command.Add("SHELL", options->shell, "The shell").OneOf({"bash", "zsh", "fish"});
  command.Add("--line TEXT", options->line, "Print the ways to finish this line's last word");
  command.WarnOfNoEffect({"SHELL"}, "with --line", [options] { return !options->line.empty(); });
  command.SetAction([options, names, &program] {
    if (!options->line.empty()) {
      for (const std::string& word : program.Completions(options->line, names))
        PrintResult(word + "\n");
      return 0;
    }
    for (const auto& [file, text] : kCompletions) {
      if (file == "spikebench." + options->shell) PrintResult(text);
    }
    return 0;
  });
}

}  // namespace spikebench
