#include "core/json/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"
#include "core/json/quantity.hpp"

namespace gmpsim {

void Field::failExpecting(const std::string& wanted) const {
  std::string found = value_->is_array() ? "a list" : "an object";
  if (!value_->is_structured()) found = isText() ? "the text " + inQuotes(text()) : json();
  fail(fmt::format("expected {}, found {}", wanted, found));
}

bool Field::isObject() const { return value_->is_object(); }

bool Field::isList() const { return value_->is_array(); }

bool Field::isNumber() const { return value_->is_number(); }

bool Field::isText() const { return value_->is_string(); }

bool Field::is(std::string_view word) const { return isText() && text() == word; }

std::string Field::json() const { return value_->dump(); }

void Field::requireObject() const {
  if (!isObject()) failExpecting("an object, {...}");
}

void Field::allowKeys(const Words& keys) const {
  requireObject();
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    if (std::find(keys.begin(), keys.end(), member.key()) != keys.end()) continue;
    Field(*document_, *member)
        .failAtKey("unknown key " + inQuotes(member.key()) + spellingHint(member.key(), keys));
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  requireObject();
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return std::nullopt;
  return Field(*document_, *found);
}

Field Field::require(std::string_view key, std::string_view what) const {
  const auto found = find(key);
  if (!found) fail(fmt::format("{} is missing: {}", inQuotes(key), what));
  return *found;
}

std::pair<std::string, Field> Field::oneOf(const Words& keys) const {
  std::optional<std::pair<std::string, Field>> chosen;
  for (const std::string& key : keys) {
    const auto value = find(key);
    if (!value) continue;
    if (chosen) value->failAtKey(fmt::format(R"("{}" and "{}" cannot share one object)", chosen->first, key));
    chosen.emplace(key, *value);
  }
  if (!chosen) fail("a key is missing" + spellingHint("", keys));
  return *chosen;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  requireObject();
  std::vector<std::pair<std::string, Field>> all;
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    if (!member->is_null()) all.emplace_back(member.key(), Field(*document_, *member));
  }
  return all;
}

std::vector<std::pair<std::string, Field>> Field::namedMembers() const {
  auto all = members();
  for (const auto& [key, value] : all) value.checkName(key, true);
  return all;
}

std::vector<Field> Field::items(const std::string& what) const {
  if (!value_->is_array()) failExpecting(what);
  std::vector<Field> all;
  all.reserve(value_->size());
  for (const nlohmann::json& item : *value_) all.emplace_back(*document_, item);
  return all;
}

bool Field::boolean() const {
  if (!value_->is_boolean()) failExpecting("true or false");
  return value_->get<bool>();
}

void Field::requireTrue() const {
  if (*value_ != true) failExpecting("true");
}

const std::string& Field::text() const {
  if (!isText()) failExpecting("a text in double quotes");
  return value_->get_ref<const std::string&>();
}

void Field::checkName(const std::string& text, bool atKey) const {
  const auto refuse = [&](const std::string& cause) { document_->fail(*value_, cause, atKey); };
  if (text.empty()) refuse("a name cannot be empty");
  if (text.size() > limits::kNameBytes)
    refuse(fmt::format("the name is longer than the limit of {} bytes", limits::kNameBytes));
  if (text.find('.') != std::string::npos) {
    std::string mended = text;
    std::replace(mended.begin(), mended.end(), '.', '_');
    refuse("a name cannot hold a dot, which separates the parts of a path; write e.g. " + inQuotes(mended));
  }
}

const std::string& Field::name() const {
  if (!isText()) failExpecting("a name in double quotes");
  checkName(text(), false);
  return text();
}

std::uint32_t Field::choice(const Words& words, std::string_view what) const {
  const std::string word = isText() ? text() : json();
  const auto found = std::find(words.begin(), words.end(), word);
  if (found == words.end())
    fail(fmt::format("unknown {} {}{}", what, inQuotes(word), spellingHint(word, words)));
  return static_cast<std::uint32_t>(found - words.begin());
}

double Field::number(double least, double most) const {
  if (!value_->is_number()) failExpecting("a number");
  const auto value = value_->get<double>();
  if (value < least || value > most) failExpecting(fmt::format("a number from {} to {}", least, most));
  return value;
}

std::int64_t Field::integer(std::int64_t least, std::int64_t most) const {
  if (!value_->is_number()) failExpecting("a whole number");
  if (value_->get<double>() > static_cast<double>(most))
    fail(fmt::format("{} is above the limit of {}", json(), formatCount(most)));
  if (!value_->is_number_integer() || value_->get<std::int64_t>() < least) {
    failExpecting(fmt::format("a whole number, {} or more", least));
  }
  return value_->get<std::int64_t>();
}

std::uint64_t Field::unsignedInteger() const {
  if (!value_->is_number_integer() || value_->get<double>() < 0)
    failExpecting("a whole number from 0 to 2^64 - 1");
  return value_->get<std::uint64_t>();
}

std::int64_t Field::quantity(std::int64_t (*parse)(std::string_view), std::string (*spell)(std::int64_t),
                             std::int64_t least, std::int64_t most) const {
  std::int64_t value = 0;
  try {
    value = parse(isText() ? text() : json());
  } catch (const Error& error) {
    fail(error.what());
  }
  if (value < least) fail("must be at least " + spell(least));
  if (value > most) fail(fmt::format("{} is above the limit of {}", spell(value), spell(most)));
  return value;
}

Duration Field::time(Duration least, Duration most) const {
  if (!isText() && !value_->is_number()) failExpecting(R"(a time such as "15ms")");
  return quantity(parseTime, spellTime, least, most);
}

std::int64_t Field::size(std::int64_t least, std::int64_t most) const {
  if (!isText() && !value_->is_number()) failExpecting(R"(a size such as 512 or "4KiB")");
  return quantity(parseSize, spellSize, least, most);
}

}  // namespace gmpsim
