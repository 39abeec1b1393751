// nlohmann's parser reports tokens but not their places. It reads through an iterator that counts, so after
// each token we know where that one ends; the next begins after any spaces, comments and one separator.
#include "core/json/scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/limits.hpp"
#include "core/base/spelling.hpp"

namespace gmpsim {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

std::size_t firstByteOfJson(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

// Lets the scan see how far the parser has read.
struct WatchedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  std::size_t* taken;

  reference operator*() const { return *at; }
  WatchedIterator& operator++() {
    ++at;
    ++*taken;
    return *this;
  }
  bool operator==(const WatchedIterator& other) const { return at == other.at; }
};

class JsonScan final : public nlohmann::json::json_sax_t {
 public:
  JsonScan(std::string_view text, const std::string& origin, JsonSource::Purpose purpose, std::size_t depth)
      : text_(text),
        origin_(origin),
        strict_(purpose == JsonSource::Purpose::Loading),
        depth_(depth),
        tokenEnd_(firstByteOfJson(text)) {}

  std::vector<JsonSource::Value> run() {
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff"))
      fail(0, "the file is UTF-16; save it as UTF-8");
    // The parser would take it for the end of the text.
    if (const auto zero = text_.find('\0'); zero != std::string_view::npos)
      fail(zero, "a zero byte: this is not JSON text in UTF-8");
    if (text_.substr(tokenEnd_).starts_with(kByteOrderMark)) fail(0, "a second byte order mark");
    nlohmann::json::sax_parse(WatchedIterator{text_.data(), &taken_},
                              WatchedIterator{text_.data() + text_.size(), &taken_}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(values_);
  }

  // It would pass for an absent key, and the default would be used in silence.
  bool null() override {
    if (strict_ && !levels_.empty())
      fail(nextToken(tokenEnd_), "null is not a value here; give one, or leave it out");
    return scalar(taken_);
  }
  bool boolean(bool /*value*/) override { return scalar(taken_); }
  bool number_integer(number_integer_t /*value*/) override { return scalar(endOfNumber()); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return scalar(endOfNumber()); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return scalar(endOfNumber());
  }
  bool string(string_t& /*value*/) override { return scalar(taken_); }
  bool binary(binary_t& /*value*/) override { return scalar(taken_); }
  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    keyBegin_ = nextToken(tokenEnd_);
    tokenEnd_ = taken_;
    Level& level = levels_.back();
    level.key = name;
    level.entered = true;
    if (!strict_) return true;
    if (level.keys.contains(name))
      fail(keyBegin_, fmt::format("the key {} is repeated; keep one", inQuotes(name)));
    level.keys.insert(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::size_t at = nextToken(tokenEnd_);
    if (!levels_.empty() && !levels_.back().entered) levels_.pop_back();
    if (at >= text_.size()) {
      fail(text_.size(),
           values_.empty() ? "there is no JSON in it" : "the text ends too soon: a bracket is not closed");
    }
    const std::string cause = syntaxCause(error.what(), at);
    fail(cause.starts_with("invalid string") ? position - 1 : at, cause);
  }

 private:
  struct Level {
    std::size_t value = 0;  // in values_
    bool array = false;
    bool entered = false;  // between the start of a member and its end
    std::size_t count = 0;
    std::string key;
    std::set<std::string> keys;

    [[nodiscard]] std::string name() const { return array ? std::to_string(count) : key; }
  };

  // The parser has read one character past a number, unless the text ends with it.
  [[nodiscard]] std::size_t endOfNumber() const {
    const bool endsText = taken_ == text_.size() && text_.back() >= '0' && text_.back() <= '9';
    return endsText ? taken_ : taken_ - 1;
  }

  void beginValue() {
    const auto begin = static_cast<std::uint32_t>(nextToken(tokenEnd_));
    JsonSource::Value& value = values_.emplace_back(JsonSource::Value{begin, begin, begin});
    if (levels_.empty()) return;
    levels_.back().entered = true;
    if (levels_.back().array) return;
    value.keyBegin = static_cast<std::uint32_t>(keyBegin_);
    value.keyEnd = static_cast<std::uint32_t>(tokenEnd_);
  }

  void endValue(std::size_t index, std::size_t end) {
    tokenEnd_ = end;
    values_[index].end = static_cast<std::uint32_t>(end);
    values_[index].descendants = static_cast<std::uint32_t>(values_.size() - index - 1);
    if (levels_.empty()) return;
    ++levels_.back().count;
    levels_.back().entered = false;
  }

  // These three give true, which tells the parser to go on.
  bool scalar(std::size_t end) {
    beginValue();
    endValue(values_.size() - 1, end);
    return true;
  }

  bool open(bool array) {
    if (static_cast<std::int64_t>(depth_ + levels_.size()) >= limits::kNesting) {
      constexpr std::size_t kLevelsNamed = 3;  // the whole path would bury the message
      levels_.resize(std::min(levels_.size(), kLevelsNamed));
      fail(nextToken(tokenEnd_),
           fmt::format("nested deeper than the limit of {} lists and objects", limits::kNesting));
    }
    beginValue();
    levels_.push_back({values_.size() - 1, array});
    tokenEnd_ = taken_;
    return true;
  }

  bool close() {
    const std::size_t index = levels_.back().value;
    levels_.pop_back();
    endValue(index, taken_);
    return true;
  }

  // Skips spaces, whole comments and one separator.
  [[nodiscard]] std::size_t nextToken(std::size_t at, bool separator = true) const {
    while (at < text_.size()) {
      const std::string_view rest = text_.substr(at);
      if (rest.starts_with("//")) {
        at += std::min(rest.find_first_of("\r\n"), rest.size());
      } else if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos) {
        at += rest.find("*/", 2) + 2;
      } else if (std::string_view(" \t\r\n").find(rest[0]) != std::string_view::npos) {
        ++at;
      } else if (separator && (rest[0] == ',' || rest[0] == ':')) {
        separator = false;
        ++at;
      } else {
        break;
      }
    }
    return at;
  }

  // The usual slips in plain words; anything else in the parser's.
  [[nodiscard]] std::string syntaxCause(std::string_view message, std::size_t at) const {
    const std::string_view rest = text_.substr(at);
    const char previous = text_[nextToken(tokenEnd_, false)];
    const auto says = [&](std::string_view part) { return message.find(part) != std::string_view::npos; };
    if (previous == ',' && (rest[0] == '}' || rest[0] == ']'))
      return fmt::format("JSON allows no comma before '{}'", rest[0]);
    if (says("invalid literal") && rest[0] != '"') {
      const std::size_t length = std::max<std::size_t>(1, rest.find_first_of(" \t\r\n,:]}"));
      return fmt::format("{} is not JSON; keys, names and times go in plain double quotes, as in \"15ms\"",
                         inQuotes(rest.substr(0, length)));
    }
    if (previous != ',' && (says("expected '}'") || says("expected ']'")) &&
        std::string_view("\"{[").find(rest[0]) != std::string_view::npos) {
      return "a comma is missing before this";
    }
    if (says("number overflow")) return "the number is too large";
    if (says("ill-formed UTF-8")) return "invalid string: it is not UTF-8; save the file as UTF-8";
    message = message.substr(0, message.find("; last read"));
    const std::size_t dash = message.find(" - ");
    return std::string(dash == std::string_view::npos ? message : message.substr(dash + 3));
  }

  [[noreturn]] void fail(std::size_t offset, const std::string& cause) const {
    JsonPath path;
    for (const Level& level : levels_) path.push_back(level.name());
    throw InputError(placeInText(text_, offset, origin_, path), cause);
  }

  std::string_view text_;
  const std::string& origin_;
  bool strict_;
  std::size_t depth_;
  std::vector<JsonSource::Value> values_;
  std::vector<Level> levels_;  // the lists and objects that are open
  std::size_t taken_ = 0;      // bytes that the parser has read
  std::size_t tokenEnd_;       // of the last token that it reported
  std::size_t keyBegin_ = 0;   // of the last key
};

}  // namespace

std::vector<JsonSource::Value> scanJson(std::string_view text, const std::string& origin,
                                        JsonSource::Purpose purpose, std::size_t depth) {
  return JsonScan(text, origin, purpose, depth).run();
}

InputError::Place placeInText(std::string_view text, std::size_t offset, const std::string& origin,
                              const JsonPath& path) {
  InputError::Place place{origin, 1, 1, dottedPath(path)};
  for (std::size_t i = firstByteOfJson(text); i < std::min(offset, text.size()); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
      ++place.line;
      place.column = 1;
    } else if ((text[i] & 0xc0) != 0x80) {
      ++place.column;
    }
  }
  return place;
}

}  // namespace gmpsim
