// JSON text that knows where each of its values stands.
//
// People write these files, so a mistake has to be shown at its line and column, and a program that changes
// one value has to leave their comments and layout alone. A parsed tree can do neither. JsonSource is the
// one place that reads the text for both: nlohmann's parser decides what is JSON, and scan.cpp notes how far
// it has read at each token. Document (document.hpp) adds the values for loading, and edit.hpp splices the
// text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/input_error.hpp"
#include "core/json/path.hpp"

namespace gmpsim {

class JsonSource {
 public:
  // A null or a repeated key would be passed over in silence by whoever loads the text, so it is refused
  // then. Text that is being edited may have them, since the edit may be what mends it.
  enum class Purpose : std::uint8_t { Loading, Editing };

  // Offsets into the text. Values are stored in the order in which they begin.
  struct Value {
    std::uint32_t keyBegin = 0;  // both equal `begin` unless it is a member of an object
    std::uint32_t keyEnd = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t descendants = 0;  // how many of the values that follow lie inside it
  };

  // Allows comments and a byte order mark. Throws InputError for bad syntax, for too much text, and for
  // nesting past the limit, counted from `depth`. The text must outlive this.
  JsonSource(std::string_view text, std::string origin, Purpose purpose, std::size_t depth = 0);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::string& origin() const { return origin_; }

  [[nodiscard]] const Value& root() const { return values_.front(); }
  [[nodiscard]] bool isObject(const Value& value) const { return text_[value.begin] == '{'; }
  [[nodiscard]] bool isList(const Value& value) const { return text_[value.begin] == '['; }
  // The members of an object, or the items of a list, as they are written.
  [[nodiscard]] static std::vector<const Value*> childrenOf(const Value& parent);
  // By key or by index. Null if there is none.
  [[nodiscard]] const Value* child(const Value& parent, const std::string& name) const;

  // Where the value at `path` starts, or its key; failing that, the nearest value round it.
  [[nodiscard]] InputError::Place placeOf(const JsonPath& path, bool atKey) const;

 private:
  [[nodiscard]] bool hasKey(const Value& member, const std::string& key) const;

  std::string_view text_;
  std::string origin_;
  std::vector<Value> values_;
};

// The bytes of a file, or of standard input for "-". Throws Error if it cannot be read, or is larger than a
// JsonSource may be.
std::string readJsonFile(const std::string& path);

}  // namespace gmpsim
