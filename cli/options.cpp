// The kinds of option that commands declare, and how their texts are checked.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "cli/command.hpp"
#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "core/json/quantity.hpp"

namespace gmpsim::cli {
namespace {

template <class Number>
Number parseBetween(std::string_view text, Number least, Number most) {
  Number value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec == std::errc{} && result.ptr == text.data() + text.size() && value >= least && value <= most)
    return value;
  throw Error(fmt::format("{} is not a whole number from {} to {}", inQuotes(text), least, most));
}

Option& withRole(Option& option, Option::Role role) {
  option.role = role;
  return option;
}

}  // namespace

std::int64_t parseInteger(std::string_view text, std::int64_t least, std::int64_t most) {
  return parseBetween(text, least, most);
}

Option& Options::custom(const std::string& names, const std::string& valueName, Take take,
                        const std::string& help) {
  Option& option = options_.emplace_back(Option{names, valueName, help, std::move(take)});
  option.required = !names.starts_with('-');
  return option;
}

Option& Options::flag(const std::string& names, bool& into, const std::string& help) {
  return withRole(custom(
                      names, "", [&into](const std::string&) { into = true; }, help),
                  Option::Role::Flag);
}

Option& Options::text(const std::string& names, const std::string& valueName, std::string& into,
                      const std::string& help) {
  const auto take = [&into](const std::string& value) {
    if (value.empty()) throw Error("the value is empty");
    into = value;
  };
  return custom(names, valueName, take, help);
}

Option& Options::list(const std::string& names, const std::string& valueName, std::vector<std::string>& into,
                      const std::string& help) {
  Option& option = custom(
      names, valueName, [&into](const std::string& value) { into.push_back(value); }, help);
  option.repeats = true;
  return option;
}

Option& Options::input(const std::string& names, std::string& into, const std::string& help) {
  return withRole(text(names, names.starts_with('-') ? "FILE" : "", into, help), Option::Role::Input);
}

Option& Options::inputs(const std::string& names, std::vector<std::string>& into, const std::string& help) {
  return withRole(list(names, names.starts_with('-') ? "FILE" : "", into, help), Option::Role::Input);
}

Option& Options::output(const std::string& names, const std::string& valueName, std::string& into,
                        FileKind kind, const std::string& help) {
  return output(
      names, valueName, into, [kind] { return kind; }, help);
}

Option& Options::output(const std::string& names, const std::string& valueName, std::string& into,
                        std::function<FileKind()> kind, const std::string& help) {
  Option& option = withRole(text(names, valueName, into, help), Option::Role::Output);
  option.kind = std::move(kind);
  return option;
}

Option& Options::choice(const std::string& names, const std::vector<std::string>& choices, std::string& into,
                        const std::string& help) {
  std::string spelled;
  for (const std::string& each : choices) spelled += (spelled.empty() ? "" : "|") + each;
  const auto take = [&into, choices](const std::string& value) {
    if (std::find(choices.begin(), choices.end(), value) == choices.end()) {
      throw Error(inQuotes(value) + " is not a choice" + spellingHint(value, choices));
    }
    into = value;
  };
  Option& option = custom(names, spelled, take, help);
  option.choices = choices;
  return option;
}

Option& Options::integer(const std::string& names, std::int64_t& into, std::int64_t least, std::int64_t most,
                         const std::string& help) {
  return custom(
      names, "N", [=, &into](const std::string& value) { into = parseBetween(value, least, most); }, help);
}

Option& Options::time(const std::string& names, Duration& into, const std::string& help) {
  return custom(
      names, "TIME", [&into](const std::string& value) { into = parseTime(value); }, help);
}

void Options::range(TimeRange& into) {
  time("--from", into.from, "Leave out what comes before this time in the trace");
  time("--until", into.until, "Leave out what comes after this time");
}

void Options::jobs(std::int64_t& into) {
  constexpr std::int64_t kMostJobs = 1024;
  integer("-j,--jobs", into, 1, kMostJobs, "Runs at a time (one for each CPU)");
}

void Options::overrides(std::vector<std::string>& into) {
  // Both options add to one list, in which the last setting of a path would silently win.
  enum class SeedFrom : std::uint8_t { Scenario, Set, Seed };
  const auto seedFrom = std::make_shared<SeedFrom>(SeedFrom::Scenario);
  const auto noteSeed = [seedFrom](SeedFrom option) {
    if (*seedFrom != SeedFrom::Scenario && *seedFrom != option)
      throw Error("the seed is given both by --seed and by --set seed=; give only one of them");
    *seedFrom = option;
  };
  const auto takeSetting = [&into, noteSeed](const std::string& setting) {
    if (setting.starts_with("seed=")) noteSeed(SeedFrom::Set);
    into.push_back(setting);
  };
  custom("--set", "PATH=VALUE", takeSetting,
         "Change a value of the scenario; VALUE is JSON, or else a string")
      .repeats = true;
  const auto takeSeed = [&into, noteSeed](const std::string& value) {
    noteSeed(SeedFrom::Seed);
    into.push_back(fmt::format("seed={}", parseBetween<std::uint64_t>(value, 0, UINT64_MAX)));
  };
  custom("--seed", "N", takeSeed, "The seed, in place of the scenario's");
}

}  // namespace gmpsim::cli
