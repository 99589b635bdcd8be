// A thin wrapper of CLI11, whose header takes ten seconds to compile wherever it is included.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace spikebench {

// The values that may stand for a placeholder, such as KERNEL.
using NameLister = std::function<std::vector<std::string>(std::string_view placeholder)>;

class Argument {
 public:
  explicit Argument(CLI::Option* option) : option_(option) {}

  Argument& Required();
  Argument& OneOf(const std::vector<std::string>& choices);
  Argument& Within(double least, double most);

 private:
  CLI::Option* option_;
};

class Command {
 public:
  // Returns the exit code.
  using Action = std::function<int()>;

  Command(const std::string& program, const std::string& summary, const std::string& version = "");

  Command Subcommand(const std::string& name, const std::string& summary,
                     const std::vector<std::string>& examples = {});

  // "--name VALUE" is an option and "NAME" a positional argument. "--name VALUE..." takes
  // several words. command_line.cc lists the types of value.
  template <class Value>
  Argument Add(const std::string& usage, Value& value, const std::string& help);

  void AddFormat(std::string& format, const std::vector<std::string>& choices = {"text", "json"});

  // An option whose value is handed over before the command runs.
  void Handle(const std::string& usage, const std::function<void(const std::string&)>& handler,
              const std::string& help);

  void Flag(const std::string& name, bool& value, const std::string& help);

  // Warns of each of these options that a call gives while `holds`, such as "with --from".
  void WarnOfNoEffect(const std::vector<std::string>& options, const std::string& when,
                      std::function<bool()> holds);

  // Options that live as long as the program, and the function that is given them.
  template <class Options>
  Options& Runs(int (*function)(const Options&)) {
    const auto options = std::make_shared<Options>();
    SetAction([options, function] { return function(*options); });
    return *options;
  }

  void SetAction(Action action);

  // The ways to finish the last word of a command line. `names` may be empty.
  [[nodiscard]] std::vector<std::string> Completions(const std::string& line,
                                                     const NameLister& names) const;

  [[nodiscard]] std::string Help() const;

  // Throws UserError for a wrong call.
  int ParseAndRun(int argc, const char* const* argv);

 private:
  struct Program;
  Command(std::shared_ptr<Program> program, CLI::App* app);

  std::shared_ptr<Program> program_;
  CLI::App* app_;
};

}  // namespace spikebench
