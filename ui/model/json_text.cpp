#include "ui/model/json_text.hpp"

#include <algorithm>

#include "workload/scenario/steps.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n", kJsonMarks = "{}[],:";

// One that is not closed ends with its line.
std::size_t endOfString(std::string_view text, std::size_t begin) {
  bool escaped = false;
  for (std::size_t at = begin + 1; at < text.size(); ++at) {
    if (text[at] == '\n') return at;
    if (text[at] == '"' && !escaped) return at + 1;
    escaped = text[at] == '\\' && !escaped;
  }
  return text.size();
}

JsonToken tokenAt(std::string_view text, std::size_t begin) {
  using Type = JsonToken::Type;
  const std::string_view rest = text.substr(begin);
  if (rest.front() == '"') return {Type::String, begin, endOfString(text, begin)};
  if (kJsonMarks.find(rest.front()) != std::string_view::npos) return {Type::Mark, begin, begin + 1};
  if (rest.starts_with("//")) return {Type::Comment, begin, std::min(text.find('\n', begin), text.size())};
  if (rest.starts_with("/*")) {
    const std::size_t close = text.find("*/", begin + 2);
    return {Type::Comment, begin, close == std::string_view::npos ? text.size() : close + 2};
  }
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n{}[],:\"/", 1));
  const bool number = word.front() == '-' || (word.front() >= '0' && word.front() <= '9');
  const bool literal = word == "true" || word == "false" || word == "null";
  return {number || literal ? Type::Number : Type::Other, begin, begin + word.size()};
}

std::string_view unquoted(std::string_view text, const JsonToken& token) {
  std::string_view word = text.substr(token.begin + 1, token.end - token.begin - 1);
  if (word.ends_with('"')) word.remove_suffix(1);
  return word;
}

bool namesStep(std::string_view word) {
  return std::any_of(step::kTable.begin(), step::kTable.end(), [word](const step::Traits& row) {
    return row.spelling != step::kGenerated && nameOf(row.op) == word;
  });
}

// Follows the brackets of a text, a token at a time.
class JsonNesting {
 public:
  struct Level {
    bool isList = false;
    bool holdsSteps = false;
    std::string_view key;  // that it stands under
    std::size_t begin = 0;
  };

  explicit JsonNesting(std::string_view text) : text_(text) {}

  void take(const JsonToken& token) {
    if (token.type == JsonToken::Type::Comment) return;
    const char mark = text_[token.begin];
    if (mark == '"') lastString_ = unquoted(text_, token);
    if (mark == ':') key_ = lastString_;
    if (mark == '[' || mark == '{')
      levels.push_back({mark == '[', mark == '[' && stepsFollow(), key_, token.begin});
    if ((mark == ']' || mark == '}') && !levels.empty()) levels.pop_back();
    if (mark != ':') key_ = {};
  }
  // Whether the container that many levels up from the innermost is a list of steps.
  [[nodiscard]] bool inSteps(std::size_t up) const {
    return levels.size() > up && levels[levels.size() - 1 - up].holdsSteps;
  }

  std::vector<Level> levels;

 private:
  [[nodiscard]] bool stepsFollow() const {
    if (levels.size() < 2 || levels[1].key != "programs") return false;
    return levels.size() == 2 || key_ == "do" || key_ == "else" || key_ == "on_error";
  }

  std::string_view text_, lastString_, key_;
};

}  // namespace

std::vector<JsonToken> jsonTokens(std::string_view text) {
  using Type = JsonToken::Type;
  std::vector<JsonToken> tokens;
  JsonNesting nesting(text);
  for (std::size_t at = text.find_first_not_of(kJsonSpace); at != std::string_view::npos;) {
    JsonToken token = tokenAt(text, at);
    at = text.find_first_not_of(kJsonSpace, token.end);
    if (token.type == Type::String) {
      const bool key = at != std::string_view::npos && text[at] == ':';
      if (key) token.type = Type::Key;
      if (nesting.inSteps(key ? 1 : 0) && namesStep(unquoted(text, token))) token.type = Type::Step;
    }
    nesting.take(token);
    tokens.push_back(token);
  }
  return tokens;
}

std::optional<StepGap> stepGapAt(std::string_view text, std::size_t caret) {
  struct OpenList {
    StepGap nearCaret, last;
  };
  std::vector<OpenList> lists;
  std::optional<StepGap> endOfMain;
  JsonNesting nesting(text);
  const auto addStep = [&](std::size_t begin, std::size_t end) {
    OpenList& list = lists.back();
    list.last = {end, begin, false};
    if (begin < caret) list.nearCaret = list.last;
    if (!list.nearCaret.neighbour) list.nearCaret.neighbour = begin;
  };
  for (const JsonToken& token : jsonTokens(text)) {
    const std::size_t depth = nesting.levels.size();
    const JsonNesting::Level inner = depth == 0 ? JsonNesting::Level() : nesting.levels.back();
    nesting.take(token);
    const bool opened = nesting.levels.size() > depth, closed = nesting.levels.size() < depth;
    if (opened && nesting.inSteps(0)) lists.push_back({{token.end}, {token.end}});
    // Lists close from the inside out, so the first that is round the caret is the innermost.
    if (closed && inner.holdsSteps) {
      if (inner.begin < caret && caret <= token.begin) return lists.back().nearCaret;
      if (depth == 3 && inner.key == "main") endOfMain = lists.back().last;
      lists.pop_back();
    }
    if (!nesting.inSteps(0)) continue;
    if (closed) addStep(inner.begin, token.end);
    if (text[token.begin] == '"') addStep(token.begin, token.end);
  }
  return endOfMain;
}

}  // namespace gmpsim::ui
