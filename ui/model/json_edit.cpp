#include "ui/model/json_edit.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace gmpsim::ui {
namespace {

struct TextSpan {
  std::size_t begin = 0, end = 0;
};

// Finds where the values of a valid document lie.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : text_(text) {}

  [[nodiscard]] TextSpan root() const {
    return valueAt(skipBlank(text_.starts_with("\xef\xbb\xbf") ? 3 : 0));
  }

  // Keys and values, in turn, of an object; the elements of a list.
  [[nodiscard]] std::vector<TextSpan> partsOf(TextSpan container) const {
    std::vector<TextSpan> parts;
    for (std::size_t at = skipBlank(container.begin + 1); at + 1 < container.end; at = skipBlank(at)) {
      if (text_[at] == ',' || text_[at] == ':') {
        ++at;
      } else {
        at = parts.emplace_back(valueAt(at)).end;
      }
    }
    return parts;
  }

  [[nodiscard]] std::optional<TextSpan> member(TextSpan object, const std::string& key) const {
    const std::vector<TextSpan> parts = partsOf(object);
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
      if (nlohmann::json::parse(text_.substr(parts[i].begin, parts[i].end - parts[i].begin)) == key)
        return parts[i + 1];
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::size_t past(std::string_view closer, std::size_t at) const {
    const std::size_t found = text_.find(closer, at);
    return found == std::string_view::npos ? text_.size() : found + closer.size();
  }

  [[nodiscard]] std::size_t skipBlank(std::size_t at) const {
    while (true) {
      at = std::min(text_.find_first_not_of(" \t\r\n", at), text_.size());
      if (!text_.substr(at).starts_with('/')) return at;
      at = past(text_.substr(at).starts_with("//") ? "\n" : "*/", at + 2);
    }
  }

  [[nodiscard]] TextSpan valueAt(std::size_t begin) const {
    std::size_t at = begin;
    int depth = 0;
    do {
      at = skipBlank(at);
      GMPSIM_CHECK(at < text_.size(), "the text to edit is not valid JSON");
      const char c = text_[at++];
      if (c == '"') {
        while (at < text_.size() && text_[at] != '"') at += text_[at] == '\\' ? 2 : 1;
        ++at;
      } else if (c == '{' || c == '[') {
        ++depth;
      } else if (c == '}' || c == ']') {
        --depth;
      } else if (depth == 0) {
        at = std::min(text_.find_first_of(",]}/ \t\r\n", at), text_.size());
      }
    } while (depth > 0);
    return {begin, at};
  }

  std::string_view text_;
};

std::string spliced(std::string_view text, TextSpan gone, std::string_view with) {
  return std::string(text.substr(0, gone.begin)).append(with).append(text.substr(gone.end));
}

// A new last part, on a line of its own if the first part has one. A new key of the root goes first instead,
// where it is seen without scrolling.
std::string withPart(std::string_view text, TextSpan container, const std::string& part, bool first) {
  const std::vector<TextSpan> parts = JsonScanner(text).partsOf(container);
  if (parts.empty()) return spliced(text, {container.begin + 1, container.begin + 1}, part);
  const std::size_t start = parts.front().begin;
  const std::size_t blank = text.find_last_not_of(" \t", start - 1);
  const std::string gap = text[blank] == '\n' ? std::string(text.substr(blank, start - blank)) : " ";
  if (first) return spliced(text, {start, start}, part + "," + gap);
  return spliced(text, {parts.back().end, parts.back().end}, "," + gap + part);
}

// The number that `key` gives to one of that many items of a list, or to a new last one.
std::size_t itemNumber(const std::string& key, std::size_t items) {
  for (std::size_t number = 0; number <= items; ++number) {
    if (key == std::to_string(number)) return number;
  }
  throw Error("\"" + printable(key) + "\" is no item of this list; write 0 to " + std::to_string(items));
}

std::string edited(std::string_view text, const KeyPath& path, std::string_view value, bool append) {
  const JsonScanner scanner(text);
  const auto created = [&](std::size_t depth) {
    std::string inner = append ? "[" + std::string(value) + "]" : std::string(value);
    for (std::size_t i = path.size(); i > depth; --i)
      inner.insert(0, "{ " + jsonString(path[i - 1]) + ": ").append(" }");
    return inner;
  };
  TextSpan place = scanner.root();
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    if (text[place.begin] == '[') {
      const std::vector<TextSpan> items = scanner.partsOf(place);
      const std::size_t number = itemNumber(path[depth], items.size());
      if (number == items.size()) return withPart(text, place, created(depth + 1), false);
      place = items[number];
      continue;
    }
    if (text[place.begin] != '{') return spliced(text, place, created(depth));
    const std::optional<TextSpan> next = scanner.member(place, path[depth]);
    if (!next) return withPart(text, place, jsonString(path[depth]) + ": " + created(depth + 1), depth == 0);
    place = *next;
  }
  if (append && text[place.begin] == '[') return withPart(text, place, std::string(value), false);
  return spliced(text, place, created(path.size()));
}

void layOut(const nlohmann::ordered_json& value, std::size_t indent, std::string& out) {
  constexpr std::size_t kShortValue = 36;
  if (const std::string flat = value.dump(); !value.is_structured() || flat.size() <= kShortValue) {
    out += flat;
    return;
  }
  const char* separator = value.is_object() ? "{\n" : "[\n";
  for (const auto& item : value.items()) {
    out.append(separator).append(indent + 2, ' ');
    if (value.is_object()) out.append(jsonString(item.key())).append(": ");
    layOut(item.value(), indent + 2, out);
    separator = ",\n";
  }
  out.append("\n").append(indent, ' ').append(value.is_object() ? "}" : "]");
}

}  // namespace

bool isJsonObject(std::string_view text) {
  return nlohmann::json::accept(text, /*ignore_comments=*/true) &&
         text[JsonScanner(text).root().begin] == '{';
}

std::string withValue(std::string_view text, const KeyPath& path, std::string_view value) {
  return edited(text, path, value, false);
}

std::string withAppended(std::string_view text, const KeyPath& path, std::string_view value) {
  return edited(text, path, value, true);
}

std::string jsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string typedJson(const std::string& typed) {
  return nlohmann::json::accept(typed) ? typed : jsonString(typed);
}

std::string laidOut(std::string_view json) {
  std::string out;
  layOut(nlohmann::ordered_json::parse(json), 0, out);
  return out + "\n";
}

}  // namespace gmpsim::ui
