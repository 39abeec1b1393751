// JSON that a person wrote: it is read strictly, can be overridden, and can say where any value stands.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/scenario_error.hpp"

namespace gmpsim {

class Field;

using JsonPath = std::vector<std::string>;  // keys, and indexes in decimal

// The bytes of a file, or of standard input for "-".
// Throws Error if it cannot be read, or is larger than a scenario may be.
std::string readScenarioFile(const std::string& path);

class Document {
 public:
  // Allows comments and a BOM; refuses repeated keys, nulls and deep nesting. The text must outlive this.
  Document(std::string_view text, std::string origin);
  ~Document();
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Field root() const;
  // Sorted keys, no spaces, no comments, whole numbers as integers.
  [[nodiscard]] std::string canonical() const;

  // Puts `value`, which is JSON or else a string, at the path, making objects on the way; null removes
  // what is there. A later mistake in it is blamed on `author`, unless that is empty.
  void set(const JsonPath& path, std::string_view value, const std::string& author);

  // Places are worked out only here, so that a right document costs no bookkeeping.
  [[nodiscard]] ScenarioError mistake(const nlohmann::json& value, const std::string& cause,
                                      bool atKey) const;
  [[noreturn]] void fail(const nlohmann::json& value, const std::string& cause, bool atKey) const {
    throw mistake(value, cause, atKey);
  }
  [[nodiscard]] bool isOverridden(const JsonPath& path) const { return authorOf(path) != nullptr; }

 private:
  struct Change {
    JsonPath path;
    std::size_t firstNew;  // the length of the shortest part of `path` that the change made or replaced
    std::string author;
  };

  [[nodiscard]] const std::string* authorOf(const JsonPath& path) const;

  std::string_view text_;
  std::string origin_;
  std::unique_ptr<nlohmann::json> root_;
  std::vector<Change> changes_;
};

}  // namespace gmpsim
