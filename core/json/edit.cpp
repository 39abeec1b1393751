#include "core/json/edit.hpp"

#include "core/base/spelling.hpp"
#include "core/json/quote.hpp"
#include "core/json/source.hpp"

namespace gmpsim {
namespace {

class JsonEditor {
 public:
  using Value = JsonSource::Value;

  // Follows the path as far as the text has it.
  JsonEditor(std::string_view text, const JsonPath& path)
      : source_(text, "the text to edit", JsonSource::Purpose::Editing), path_(path), at_(&source_.root()) {
    for (; depth_ < path.size(); ++depth_) {
      const Value* const inner = source_.child(*at_, path[depth_]);
      if (inner == nullptr) break;
      at_ = inner;
    }
  }

  [[nodiscard]] bool foundObject() const { return depth_ == path_.size() && source_.isObject(*at_); }
  [[nodiscard]] bool foundList() const { return depth_ == path_.size() && source_.isList(*at_); }

  [[nodiscard]] std::string withValue(std::string_view value) const {
    if (depth_ < path_.size() && source_.isObject(*at_)) {
      // A new key of the root goes first, where it is seen without scrolling.
      return withChild(jsonString(path_[depth_]) + ": " + nested(depth_ + 1, value), depth_ == 0);
    }
    if (depth_ < path_.size() && source_.isList(*at_)) {
      const std::size_t items = JsonSource::childrenOf(*at_).size();
      if (listIndexOf(path_[depth_]) != items)
        throw Error(inQuotes(path_[depth_]) + " is no item of this list; write 0 to " +
                    std::to_string(items));
      return withChild(nested(depth_ + 1, value), false);
    }
    return spliced(at_->begin, at_->end, nested(depth_, value));
  }

  // A new first or last child, on a line of its own if the present first one has that.
  [[nodiscard]] std::string withChild(const std::string& child, bool first) const {
    const std::vector<const Value*> children = JsonSource::childrenOf(*at_);
    if (children.empty()) return spliced(at_->begin + 1, at_->begin + 1, child);
    const std::string_view text = source_.text();
    const std::size_t start = children.front()->keyBegin;
    const std::size_t blank = text.find_last_not_of(" \t", start - 1);
    const std::string gap = text[blank] == '\n' ? std::string(text.substr(blank, start - blank)) : " ";
    if (first) return spliced(start, start, child + "," + gap);
    return spliced(children.back()->end, children.back()->end, "," + gap + child);
  }

 private:
  // The value inside an object for each key of the path from `depth` on.
  [[nodiscard]] std::string nested(std::size_t depth, std::string_view value) const {
    std::string text(value);
    for (std::size_t i = path_.size(); i > depth; --i)
      text.insert(0, "{ " + jsonString(path_[i - 1]) + ": ").append(" }");
    return text;
  }

  [[nodiscard]] std::string spliced(std::size_t begin, std::size_t end, std::string_view with) const {
    return std::string(source_.text().substr(0, begin)).append(with).append(source_.text().substr(end));
  }

  JsonSource source_;
  const JsonPath& path_;
  const Value* at_;
  std::size_t depth_ = 0;  // how much of the path leads to at_
};

}  // namespace

bool isJsonObject(std::string_view text, const JsonPath& path) {
  try {
    return JsonEditor(text, path).foundObject();
  } catch (const InputError&) {
    return false;
  }
}

std::string withValue(std::string_view text, const JsonPath& path, std::string_view value) {
  return JsonEditor(text, path).withValue(value);
}

std::string withAppended(std::string_view text, const JsonPath& path, std::string_view value) {
  const JsonEditor editor(text, path);
  if (editor.foundList()) return editor.withChild(std::string(value), false);
  return editor.withValue("[" + std::string(value) + "]");
}

}  // namespace gmpsim
