// One value of a Document. Each accessor gives what was asked for, or fails with the place and the cause.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/limits.hpp"
#include "core/json/document.hpp"

namespace gmpsim {

class Field {
 public:
  using Words = std::vector<std::string>;

  Field(const Document& document, const nlohmann::json& value) : document_(&document), value_(&value) {}

  [[noreturn]] void fail(const std::string& cause) const { document_->fail(*value_, cause, false); }
  [[noreturn]] void failAtKey(const std::string& cause) const { document_->fail(*value_, cause, true); }
  [[nodiscard]] InputError mistake(const std::string& cause) const {
    return document_->mistake(*value_, cause, false);
  }
  [[noreturn]] void failExpecting(const std::string& wanted) const;

  [[nodiscard]] bool isObject() const;
  [[nodiscard]] bool isList() const;
  [[nodiscard]] bool isNumber() const;
  [[nodiscard]] bool isText() const;
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] std::string json() const;

  // Objects. A member that an override has removed counts as absent, but its key is still checked.
  void allowKeys(const Words& keys) const;
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  [[nodiscard]] Field require(std::string_view key, std::string_view what) const;
  // The one of `keys` that is present.
  [[nodiscard]] std::pair<std::string, Field> oneOf(const Words& keys) const;
  // Sorted by key. The second checks that each key is a name.
  [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const;
  [[nodiscard]] std::vector<std::pair<std::string, Field>> namedMembers() const;

  [[nodiscard]] std::vector<Field> items(const std::string& what) const;

  [[nodiscard]] bool boolean() const;
  void requireTrue() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::string& name() const;
  // The index of this text among `words`; `what` says what they are.
  [[nodiscard]] std::uint32_t choice(const Words& words, std::string_view what) const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::uint64_t unsignedInteger() const;

  [[nodiscard]] Duration time(Duration least = 0, Duration most = limits::kDuration) const;
  [[nodiscard]] std::int64_t size(std::int64_t least, std::int64_t most) const;

 private:
  void requireObject() const;
  void checkName(const std::string& text, bool atKey) const;
  [[nodiscard]] std::int64_t quantity(std::int64_t (*parse)(std::string_view),
                                      std::string (*spell)(std::int64_t), std::int64_t least,
                                      std::int64_t most) const;

  const Document* document_;
  const nlohmann::json* value_;
};

}  // namespace gmpsim
