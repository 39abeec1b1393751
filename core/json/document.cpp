#include "core/json/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/input_file.hpp"
#include "core/base/limits.hpp"
#include "core/base/spelling.hpp"
#include "core/json/field.hpp"
#include "core/json/json_scan.hpp"
#include "core/json/quantity.hpp"

namespace gmpsim {
namespace {

void checkScenarioSize(std::size_t bytes, const std::string& origin) {
  if (bytes > limits::kScenarioBytes) {
    throw ScenarioError({origin},
                        "larger than the limit of " + spellSize(limits::kScenarioBytes) + " for a scenario");
  }
}

// So that 1e4, 10000.0 and 10000 are one value.
void makeWholeNumbersIntegers(nlohmann::json& value) {
  if (value.is_structured()) {
    for (nlohmann::json& member : value) makeWholeNumbersIntegers(member);
  } else if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (number == std::floor(number) && std::abs(number) < 0x1p63) value = static_cast<std::int64_t>(number);
  }
}

void dropRemovedMembers(nlohmann::json& value) {
  if (!value.is_structured()) return;
  for (auto member = value.begin(); member != value.end();) {
    dropRemovedMembers(*member);
    member = member->is_null() ? value.erase(member) : std::next(member);
  }
}

nlohmann::json parseCheckedJson(std::string_view text, const std::string& origin, std::size_t depth) {
  checkScenarioSize(text.size(), origin);
  checkJsonText(text, origin, depth);
  nlohmann::json value = nlohmann::json::parse(text, nullptr, true, true);
  makeWholeNumbersIntegers(value);
  return value;
}

// Appends the way from `from` to `wanted`, last step first.
bool findJsonValue(const nlohmann::json& from, const nlohmann::json& wanted, JsonPath& reversed) {
  if (&from == &wanted) return true;
  if (!from.is_structured()) return false;
  for (const auto& member : from.items()) {
    if (findJsonValue(member.value(), wanted, reversed)) {
      reversed.push_back(member.key());
      return true;
    }
  }
  return false;
}

// The index that `text` spells, or a number past the end of any list.
std::size_t listIndexOf(const std::string& text) {
  std::size_t index = std::string::npos;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return std::to_string(index) == text ? index : std::string::npos;
}

}  // namespace

std::string readScenarioFile(const std::string& path) {
  InputFile file(path);
  const std::string_view text = file.peek(limits::kScenarioBytes + 1);
  checkScenarioSize(text.size(), path);
  return std::string(text);
}

Document::Document(std::string_view text, std::string origin)
    : text_(text),
      origin_(std::move(origin)),
      root_(std::make_unique<nlohmann::json>(parseCheckedJson(text, origin_, 0))) {}

Document::~Document() = default;

Field Document::root() const { return {*this, *root_}; }

std::string Document::canonical() const {
  if (changes_.empty()) return root_->dump();
  nlohmann::json kept = *root_;
  dropRemovedMembers(kept);
  return kept.dump();
}

void Document::set(const JsonPath& path, std::string_view value, const std::string& author) {
  const std::string blamed = origin_ + ": " + author;
  if (path.size() > limits::kNesting) throw ScenarioError({blamed}, "the path is too long");
  nlohmann::json parsed = nlohmann::json::accept(value, true) ? parseCheckedJson(value, blamed, path.size())
                                                              : nlohmann::json(value);
  try {
    std::ignore = nlohmann::json::array({path, parsed}).dump();
  } catch (const nlohmann::json::type_error&) {
    throw ScenarioError({blamed}, "it is not UTF-8");
  }

  Change change{path, path.size(), author};
  nlohmann::json* at = root_.get();
  for (std::size_t i = 0; i < path.size(); ++i) {
    const auto refuse = [&](const std::string& cause) {
      return ScenarioError(
          {blamed, 0, 0, dottedPath({path.begin(), path.begin() + static_cast<std::ptrdiff_t>(i)})}, cause);
    };
    const bool last = i + 1 == path.size();
    const bool removes = last && parsed.is_null();
    if (at->is_array()) {
      const std::size_t index = listIndexOf(path[i]);
      if (index > at->size() || (index == at->size() && (!last || removes))) {
        throw refuse(
            fmt::format("this list of {}, numbered from 0, has no item {}", at->size(), inQuotes(path[i])));
      }
      if (removes) {
        at->erase(index);
        change.path.pop_back();  // the items after it no longer stand where the text has them
        change.firstNew = i;
        changes_.push_back(change);
        return;
      }
      at = &(*at)[index];
    } else if (at->is_object() || at->is_null()) {
      if (!at->contains(path[i])) change.firstNew = std::min(change.firstNew, i + 1);
      at = &(*at)[path[i]];
    } else {
      throw refuse(
          fmt::format("this is one value, with no {} in it; set the whole of it", inQuotes(path[i])));
    }
  }
  *at = std::move(parsed);
  if (!author.empty()) changes_.push_back(change);
}

const std::string* Document::authorOf(const JsonPath& path) const {
  for (auto change = changes_.rbegin(); change != changes_.rend(); ++change) {
    const auto shared = static_cast<std::ptrdiff_t>(std::min(path.size(), change->path.size()));
    if (path.size() >= change->firstNew &&
        std::equal(path.begin(), path.begin() + shared, change->path.begin())) {
      return &change->author;
    }
  }
  return nullptr;
}

ScenarioError Document::mistake(const nlohmann::json& value, const std::string& cause, bool atKey) const {
  JsonPath path;
  findJsonValue(*root_, value, path);
  std::reverse(path.begin(), path.end());
  if (const std::string* author = authorOf(path))
    return {{origin_ + ": " + *author, 0, 0, dottedPath(path)}, cause};
  return {locateInJsonText(text_, origin_, path, atKey), cause};
}

}  // namespace gmpsim
