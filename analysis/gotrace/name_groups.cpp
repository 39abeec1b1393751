#include "analysis/gotrace/name_groups.hpp"

#include <algorithm>
#include <numeric>

namespace gmpsim::gotrace {
namespace {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isHexDigit(char c) { return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
// A star counts, so that a name stays in its family when its number has been given up.
constexpr bool isInWord(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '*' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// The end of the word that may be an id: all of "17", "beef" and "x7y", the 3 of "worker3", none of "user".
std::string_view numberIn(std::string_view word) {
  constexpr std::size_t kShortestHex = 4;  // a part of a UUID
  const auto digit = std::find_if(word.begin(), word.end(), isDigit);
  const bool hex = std::all_of(word.begin(), word.end(), isHexDigit);
  if (hex && (digit != word.end() || word.size() >= kShortestHex)) return word;
  return std::all_of(digit, word.end(), isDigit) ? std::string_view(digit, word.end()) : word;
}

}  // namespace

void NameGroups::Families::split(std::string_view name) {
  parts_.clear();
  shape_.clear();
  for (auto at = name.begin(); at != name.end();) {
    const auto begin = std::find_if(at, name.end(), isInWord);
    const auto end = std::find_if_not(begin, name.end(), isInWord);
    const std::string_view word(begin, end);
    const std::string_view part = varying_ == Varying::Words ? word : numberIn(word);
    shape_.append(at, end - part.size());
    if (!part.empty()) {
      shape_ += '0';  // no digit is left in a shape but these
      parts_.push_back(part);
    }
    at = end;
  }
}

void NameGroups::Families::addBounded(Texts& texts, std::string_view text, Family& family) const {
  if (texts.size() > mostMembers_ || texts.contains(text)) return;
  texts.emplace(text);
  family.givenUp.clear();
}

void NameGroups::Families::learn(std::string_view name) {
  split(name);
  if (parts_.empty() || (families_.size() == kMostGroups && !families_.contains(shape_))) return;
  Family& family = families_[shape_];
  family.values.resize(parts_.size());
  addBounded(family.members, name, family);
  for (std::size_t i = 0; i < parts_.size(); ++i) addBounded(family.values[i], parts_[i], family);
}

// Keeps the least varied parts, for as long as all their combinations would be few enough.
void NameGroups::Families::chooseParts(Family& family) const {
  std::vector<std::size_t> order(family.values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return family.values[a].size() < family.values[b].size();
  });
  family.givenUp.assign(order.size(), true);
  std::size_t combinations = 1;
  for (const std::size_t part : order) {
    combinations *= family.values[part].size();
    if (combinations > mostMembers_) return;
    family.givenUp[part] = false;
  }
}

std::string_view NameGroups::Families::groupOf(std::string_view name) {
  split(name);
  const auto found = families_.find(shape_);
  Family* family = found != families_.end() ? &found->second : nullptr;
  if (family == nullptr || family->members.size() <= mostMembers_) return name;
  if (family->givenUp.empty()) chooseParts(*family);
  group_.clear();
  const char* copied = name.data();
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (!family->givenUp[i]) continue;
    group_.append(copied, parts_[i].data()).push_back('*');
    copied = parts_[i].data() + parts_[i].size();
  }
  group_.append(copied, name.data() + name.size());
  return group_;
}

void NameGroups::learn(const std::function<void(const Take&)>& forEachName) {
  forEachName([this](std::string_view name) { numbered_.learn(name); });
  forEachName([this](std::string_view name) { worded_.learn(numbered_.groupOf(name)); });
}

std::string_view NameGroups::groupOf(std::string_view name) {
  const std::string_view group = worded_.groupOf(numbered_.groupOf(name));
  if (groups_.contains(group)) return group;
  if (groups_.size() == kMostGroups) return kOthers;
  groups_.emplace(group);
  return group;
}

}  // namespace gmpsim::gotrace
