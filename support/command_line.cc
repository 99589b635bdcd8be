#include "support/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>
#include <optional>

#include "support/error.h"
#include "support/terminal.h"
#include "support/text.h"

namespace spikebench {

struct Command::Program {
  CLI::App app;
  std::map<const CLI::App*, Action> actions;
  std::vector<std::function<void()>> checks;
};

namespace {

const CLI::App* ChosenCommand(const CLI::App* app, std::string& call) {
  call += (call.empty() ? "" : " ") + app->get_name();
  const std::vector<CLI::App*> chosen = app->get_subcommands();
  return chosen.empty() ? app : ChosenCommand(chosen.front(), call);
}

std::string DescribeExtra(const CLI::App& app, const std::string& extra) {
  std::vector<std::string> known;
  if (extra.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  } else {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  }
  if (known.empty()) return fmt::format("unexpected argument '{}'", Printable(extra));
  return fmt::format("unknown {} '{}'; did you mean '{}'?",
                     extra.starts_with('-') ? "option" : "command", Printable(extra),
                     Nearest(extra, known));
}

std::vector<std::string> ValuesOf(const CLI::Option& option, const NameLister& names) {
  const std::string type = option.get_type_name();
  if (type.find('|') != std::string::npos) return Split(type.substr(0, type.find(':')), '|');
  if (!names) return {};
  return names(option.get_positional() ? option.get_name() : type);
}

}  // namespace

Argument& Argument::Required() {
  option_->required()->default_str("");
  return *this;
}

Argument& Argument::OneOf(const std::vector<std::string>& choices) {
  option_->check(CLI::IsMember(choices).description(""))->type_name(Join(choices, "|"));
  return *this;
}

Argument& Argument::Within(double least, double most) {
  option_->check([least, most](const std::string& text) {
    const std::optional<double> value = ParseNumber(text);
    return value && *value >= least && *value <= most
               ? ""
               : fmt::format("must be a number from {} to {}, not '{}'", least, most, text);
  });
  return *this;
}

Command::Command(const std::string& program, const std::string& summary, const std::string& version)
    : program_(std::make_shared<Program>()), app_(&program_->app) {
  app_->name(program)->description(summary);
  if (!version.empty()) app_->set_version_flag("--version", version);
  app_->require_subcommand(0, 1);
}

Command::Command(std::shared_ptr<Program> program, CLI::App* app)
    : program_(std::move(program)), app_(app) {}

Command Command::Subcommand(const std::string& name, const std::string& summary,
                            const std::vector<std::string>& examples) {
  CLI::App* app = app_->add_subcommand(name, summary);
  app->require_subcommand(0, 1);
  app->footer(examples.empty() ? "" : "Examples:\n  " + Join(examples, "\n  "));
  return {program_, app};
}

template <class Value>
Argument Command::Add(const std::string& usage, Value& value, const std::string& help) {
  const std::vector<std::string> words = Split(usage, ' ');
  CLI::Option* option = app_->add_option(words.front(), value, help);
  option->type_name(words.size() > 1 ? words.back() : "");
  if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
    if (usage.starts_with('-') && !usage.ends_with("...")) option->allow_extra_args(false);
  } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
    option->delimiter(',');
  } else if constexpr (!std::is_same_v<Value, std::optional<double>>) {
    if (value != Value()) option->default_str(fmt::format("{}", value));
  }
  return Argument(option);
}

template Argument Command::Add(const std::string&, std::string&, const std::string&);
template Argument Command::Add(const std::string&, int&, const std::string&);
template Argument Command::Add(const std::string&, bool&, const std::string&);
template Argument Command::Add(const std::string&, size_t&, const std::string&);
template Argument Command::Add(const std::string&, std::vector<double>&, const std::string&);
template Argument Command::Add(const std::string&, double&, const std::string&);
template Argument Command::Add(const std::string&, std::optional<double>&, const std::string&);
template Argument Command::Add(const std::string&, std::vector<std::string>&, const std::string&);

void Command::AddFormat(std::string& format, const std::vector<std::string>& choices) {
  Add("--format FORMAT", format, "What to print").OneOf(choices);
}

void Command::Handle(const std::string& usage,
                     const std::function<void(const std::string&)>& handler,
                     const std::string& help) {
  const std::vector<std::string> words = Split(usage, ' ');
  app_->add_option_function<std::string>(words.front(), handler, help)->type_name(words.back());
}

void Command::Flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Command::WarnOfNoEffect(const std::vector<std::string>& options, const std::string& when,
                             std::function<bool()> holds) {
  program_->checks.emplace_back([app = app_, options, when, holds = std::move(holds)] {
    for (const std::string& name : options) {
      // A build without the suite lacks some options.
      const CLI::Option* option = app->get_option_no_throw(name);
      if (option != nullptr && option->count() > 0 && holds())
        Warn(fmt::format("{} has no effect {}.", name, when));
    }
  });
}

void Command::SetAction(Action action) { program_->actions[app_] = std::move(action); }

std::vector<std::string> Command::Completions(const std::string& line,
                                              const NameLister& names) const {
  const std::string last = line.substr(line.rfind(' ') + 1);
  const CLI::App* app = app_;
  const CLI::Option* open = nullptr;
  for (const std::string& word : Split(line.substr(0, line.size() - last.size()), ' ')) {
    if (word.empty()) continue;
    open = word.starts_with('-') ? app->get_option_no_throw(word) : nullptr;
    for (const CLI::App* command : app->get_subcommands({})) {
      if (command->get_name() == word) app = command;
    }
  }
  std::vector<std::string> words;
  if (open != nullptr && open->get_expected_min() > 0) {
    words = ValuesOf(*open, names);
  } else {
    for (const CLI::App* command : app->get_subcommands({})) words.push_back(command->get_name());
    for (const CLI::Option* option : app->get_options()) {
      if (option->get_positional()) {
        std::ranges::copy(ValuesOf(*option, names), std::back_inserter(words));
      } else if (last.starts_with('-')) {
        words.push_back(option->get_name());
      }
    }
  }
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(last); });
  return words;
}

std::string Command::Help() const { return app_->help(); }

int Command::ParseAndRun(int argc, const char* const* argv) {
  std::string call;
  try {
    app_->parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    const CLI::App* chosen = ChosenCommand(app_, call);
    const std::vector<std::string> extras = app_->remaining(true);
    throw UserError(fmt::format(
        "{}\nSee `{} --help`.",
        extras.empty() ? Printable(error.what()) : DescribeExtra(*chosen, extras.front()), call));
  }
  const CLI::App* chosen = ChosenCommand(app_, call);
  const auto action = program_->actions.find(chosen);
  if (action == program_->actions.end()) throw UserError("a command is needed\n\n" + app_->help());
  for (const CLI::App* app = chosen->get_parent(); app != nullptr; app = app->get_parent()) {
    for (const CLI::Option* option : app->get_options()) {
      if (option->count() == 0) continue;
      throw UserError(fmt::format("{} stands before `{}`, and would be ignored\nSee `{} --help`.",
                                  option->get_name(), chosen->get_name(), call));
    }
  }
  for (const auto& check : program_->checks) check();
  return action->second();
}

}  // namespace spikebench
