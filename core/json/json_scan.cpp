#include "core/json/json_scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/limits.hpp"
#include "core/base/spelling.hpp"

namespace gmpsim {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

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
  JsonScan(std::string_view text, const std::string& origin, std::size_t depth)
      : text_(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)),
        origin_(origin),
        depth_(depth) {}

  void check() {
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff"))
      fail(0, "the file is UTF-16; save it as UTF-8");
    // The parser would take the first for the end of the text, and skip the second.
    if (const auto zero = text_.find('\0'); zero != std::string_view::npos)
      fail(zero, "a zero byte: this is not JSON text in UTF-8");
    if (text_.starts_with(kByteOrderMark)) fail(0, "a second byte order mark");
    run();
  }

  ScenarioError::Place locate(const JsonPath& path, bool atKey) {
    wanted_ = &path;
    atKey_ = atKey;
    run();
    return placeOf(found_, path);
  }

  // It would pass for an absent key, and the default would be used in silence.
  bool null() override {
    if (!levels_.empty()) fail(nextToken(tokenEnd_), "null is not a value here; give one, or leave it out");
    return scalar(0);
  }
  bool boolean(bool /*value*/) override { return scalar(0); }
  bool number_integer(number_integer_t /*value*/) override { return scalar(1); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return scalar(1); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return scalar(1); }
  bool string(string_t& /*value*/) override { return scalar(0); }
  bool binary(binary_t& /*value*/) override { return scalar(0); }
  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    keyAfter_ = std::exchange(tokenEnd_, taken_);
    Level& level = levels_.back();
    level.key = name;
    level.entered = true;
    if (wanted_ == nullptr && !level.keys.insert(name).second) {
      fail(nextToken(keyAfter_), fmt::format("the key {} is repeated; keep one", inQuotes(name)));
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::size_t at = nextToken(tokenEnd_);
    if (!levels_.empty() && !levels_.back().entered) levels_.pop_back();
    if (at >= text_.size()) {
      fail(text_.size(),
           tokenEnd_ == 0 ? "there is no JSON in it" : "the text ends too soon: a bracket is not closed");
    }
    const std::string cause = syntaxCause(error.what(), at);
    fail(cause.starts_with("invalid string") ? position - 1 : at, cause);
  }

 private:
  struct Level {
    bool array = false;
    bool entered = false;  // between the start of a member and its end
    std::size_t count = 0;
    std::string key;
    std::set<std::string> keys;

    [[nodiscard]] std::string name() const { return array ? std::to_string(count) : key; }
  };

  void run() {
    nlohmann::json::sax_parse(WatchedIterator{text_.data(), &taken_},
                              WatchedIterator{text_.data() + text_.size(), &taken_}, this,
                              nlohmann::json::input_format_t::json, true, true);
  }

  // Notes the value if it lies on the wanted path. False once there is nothing more to learn.
  bool beginValue() {
    if (!levels_.empty()) levels_.back().entered = true;
    if (wanted_ == nullptr || levels_.size() != matched_) return true;
    if (matched_ > 0 && levels_.back().name() != (*wanted_)[matched_ - 1]) return true;
    const bool last = matched_++ == wanted_->size();
    found_ = nextToken(last && atKey_ && !levels_.empty() && !levels_.back().array ? keyAfter_ : tokenEnd_);
    return !last;
  }

  bool endValue(std::size_t lookahead) {
    tokenEnd_ = taken_ - lookahead;
    if (!levels_.empty()) {
      ++levels_.back().count;
      levels_.back().entered = false;
    }
    return wanted_ == nullptr || levels_.size() >= matched_;
  }

  // The parser has read one character past a number.
  bool scalar(std::size_t lookahead) {
    const bool endsText = taken_ == text_.size() && text_.back() >= '0' && text_.back() <= '9';
    return beginValue() && endValue(endsText ? 0 : lookahead);
  }

  bool open(bool array) {
    if (static_cast<std::int64_t>(depth_ + levels_.size()) >= limits::kNesting) {
      levels_.resize(std::min<std::size_t>(levels_.size(), 3));
      fail(nextToken(tokenEnd_),
           fmt::format("nested deeper than the limit of {} lists and objects", limits::kNesting));
    }
    if (!beginValue()) return false;
    levels_.emplace_back().array = array;
    tokenEnd_ = taken_;
    return true;
  }

  bool close() {
    levels_.pop_back();
    return endValue(0);
  }

  // Skips spaces, whole comments and one separator.
  [[nodiscard]] std::size_t nextToken(std::size_t at, bool separator = true) const {
    while (at < text_.size()) {
      const std::string_view rest = text_.substr(at);
      if (rest.starts_with("//")) {
        at += std::min(rest.find_first_of("\r\n"), rest.size());
      } else if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos) {
        at += rest.find("*/", 2) + 2;
      } else if (std::string_view(" \t\r\n").find(rest[0]) != std::string_view::npos ||
                 ((rest[0] == ',' || rest[0] == ':') && std::exchange(separator, false))) {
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

  [[nodiscard]] ScenarioError::Place placeOf(std::size_t offset, const JsonPath& path) const {
    ScenarioError::Place place{origin_, 1, 1, dottedPath(path)};
    for (std::size_t i = 0; i < std::min(offset, text_.size()); ++i) {
      if (text_[i] == '\n' || (text_[i] == '\r' && text_.substr(i + 1, 1) != "\n")) {
        ++place.line;
        place.column = 1;
      } else if ((text_[i] & 0xc0) != 0x80) {
        ++place.column;
      }
    }
    return place;
  }

  [[noreturn]] void fail(std::size_t offset, const std::string& cause) const {
    JsonPath path;
    for (const Level& level : levels_) path.push_back(level.name());
    throw ScenarioError(placeOf(offset, path), cause);
  }

  std::string_view text_;
  const std::string& origin_;
  std::size_t depth_;
  std::vector<Level> levels_;
  std::size_t taken_ = 0;
  std::size_t tokenEnd_ = 0;  // of the last token that was reported
  std::size_t keyAfter_ = 0;  // the same, before the last key

  const JsonPath* wanted_ = nullptr;
  bool atKey_ = false;
  std::size_t matched_ = 0;  // open values that lie on the wanted path
  std::size_t found_ = 0;
};

}  // namespace

std::string dottedPath(const JsonPath& path) {
  std::string text;
  for (const std::string& part : path) {
    if (&part != path.data()) text += '.';
    text.append(part, 0, limits::kNameBytes);
  }
  return text;
}

void checkJsonText(std::string_view text, const std::string& origin, std::size_t depth) {
  JsonScan(text, origin, depth).check();
}

ScenarioError::Place locateInJsonText(std::string_view text, const std::string& origin, const JsonPath& path,
                                      bool atKey) {
  return JsonScan(text, origin, 0).locate(path, atKey);
}

}  // namespace gmpsim
