#include "core/json/source.hpp"

#include <nlohmann/json.hpp>

#include "core/base/input_file.hpp"
#include "core/base/limits.hpp"
#include "core/json/quantity.hpp"
#include "core/json/scan.hpp"

namespace gmpsim {
namespace {

void checkJsonSize(std::size_t bytes, const std::string& origin) {
  if (bytes > limits::kJsonBytes)
    throw InputError({origin},
                     "larger than the limit of " + spellSize(limits::kJsonBytes) + " for a JSON file");
}

}  // namespace

std::string readJsonFile(const std::string& path) {
  InputFile file(path);
  const std::string_view text = file.peek(limits::kJsonBytes + 1);
  checkJsonSize(text.size(), path);
  return std::string(text);
}

JsonSource::JsonSource(std::string_view text, std::string origin, Purpose purpose, std::size_t depth)
    : text_(text), origin_(std::move(origin)) {
  checkJsonSize(text_.size(), origin_);
  values_ = scanJson(text_, origin_, purpose, depth);
}

std::vector<const JsonSource::Value*> JsonSource::childrenOf(const Value& parent) {
  std::vector<const Value*> children;
  const Value* const last = &parent + parent.descendants;
  for (const Value* value = &parent + 1; value <= last; value += 1 + value->descendants)
    children.push_back(value);
  return children;
}

bool JsonSource::hasKey(const Value& member, const std::string& key) const {
  const std::string_view quoted = text_.substr(member.keyBegin, member.keyEnd - member.keyBegin);
  const bool escaped = quoted.find('\\') != std::string_view::npos;
  return escaped ? nlohmann::json::parse(quoted) == key : quoted.substr(1, quoted.size() - 2) == key;
}

const JsonSource::Value* JsonSource::child(const Value& parent, const std::string& name) const {
  const std::vector<const Value*> children = childrenOf(parent);
  if (isList(parent)) {
    const std::optional<std::size_t> index = listIndexOf(name);
    return index && *index < children.size() ? children[*index] : nullptr;
  }
  for (const Value* member : children) {
    if (hasKey(*member, name)) return member;
  }
  return nullptr;
}

InputError::Place JsonSource::placeOf(const JsonPath& path, bool atKey) const {
  const Value* value = &root();
  for (const std::string& name : path) {
    const Value* const inner = child(*value, name);
    if (inner == nullptr) return placeInText(text_, value->begin, origin_, path);
    value = inner;
  }
  return placeInText(text_, atKey ? value->keyBegin : value->begin, origin_, path);
}

}  // namespace gmpsim
