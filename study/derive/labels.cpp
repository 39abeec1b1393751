#include "study/derive/labels.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gmpsim::derive {

namespace {

// Go calls a closure "func1", and one inside that "2".
bool namesClosure(std::string_view part) {
  return part.starts_with("func") || (!part.empty() && part.front() >= '0' && part.front() <= '9');
}

}  // namespace

std::string UniqueNames::take(const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; taken_.contains(name); ++number) name = fmt::format("{}{}", wanted, number);
  taken_.insert(name);
  return name;
}

std::string shortName(std::string_view function) {
  constexpr std::size_t kLongest = 60;
  const bool byPlace = function.starts_with(kNamedByPlace);
  if (byPlace) function = function.substr(kNamedByPlace.size(), function.find(" at ") - kNamedByPlace.size());
  if (function.starts_with('(')) return function == kUnknownHandler ? "handler" : "unknown";
  function = function.substr(0, function.find('['));  // of a generic function
  // A closure is known by the function that it is written in.
  std::size_t dot = function.rfind('.');
  while (function.find('.') < dot && namesClosure(function.substr(dot + 1)))
    dot = function.rfind('.', dot - 1);
  std::string name(function.substr(dot == std::string_view::npos ? 0 : dot + 1));
  std::erase_if(name, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '=' || c == '\x7f'; });
  std::replace(name.begin(), name.end(), '.', '_');
  if (name.empty() || name.size() > kLongest) name = "function";
  return byPlace ? name + "_child" : name;
}

Labels::Labels(const Model& model, Code& code) {
  for (const std::string_view reserved :
       {std::string_view("main"), std::string_view("connection"), kRequestTable})
    others.take(std::string(reserved));
  for (const EpisodeKind& kind : model.kinds) kinds.push_back(others.take(shortName(kind.function)));
  for (const Resource& resource : model.resources) {
    const std::string name =
        shortName(code.functionOf(resource.stack)) + (resource.isPool ? "_pool" : "_lock");
    resources.push_back(resource.waits > 0 ? others.take(name) : "");
  }
}

std::string Labels::workersPath(Index queue) { return fmt::format("programs.main.{}.count", queue); }

}  // namespace gmpsim::derive
