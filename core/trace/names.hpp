// The texts that events refer to by number: programs, labels, channels, stacks.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "core/base/text.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim {

class Names {
 public:
  Names() { intern(""); }

  // Bytes that are not UTF-8 are escaped, so that every format holds the same names.
  NameId intern(std::string_view text) {
    if (const auto found = ids_.find(text); found != ids_.end()) return found->second;
    const auto [entry, added] = ids_.emplace(asUtf8(text), size());
    if (added) texts_.push_back(entry->first);
    return entry->second;
  }
  // For a copy of `original`, which may have grown since: adds the texts that it lacks.
  void catchUpWith(const Names& original) {
    for (NameId id = size(); id < original.size(); ++id) intern(original[id]);
  }

  [[nodiscard]] const std::string& operator[](NameId id) const { return texts_.at(id); }
  [[nodiscard]] NameId size() const { return static_cast<NameId>(texts_.size()); }

  bool operator==(const Names& other) const { return texts_ == other.texts_; }

 private:
  std::deque<std::string> texts_;
  std::map<std::string, NameId, std::less<>> ids_;
};

}  // namespace gmpsim
