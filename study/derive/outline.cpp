#include "study/derive/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/base/text.hpp"

namespace gmpsim::derive {
namespace {

constexpr std::size_t kOutlineColumns = 110;

std::optional<std::string> onOneLine(const Outline& outline) {
  std::string line = outline.open;
  for (const Outline& item : outline.items) {
    const std::optional<std::string> inner = item.comment.empty() ? onOneLine(item) : std::nullopt;
    if (!inner) return std::nullopt;
    line += (&item == outline.items.data() ? "" : ", ") + *inner;
  }
  return line + outline.close;
}

void layOutComment(std::string_view rest, const std::string& indent, std::string& out) {
  const std::size_t room = kOutlineColumns - indent.size() - 3;
  while (!rest.empty()) {
    const std::size_t cut = rest.size() <= room
                                ? rest.size()
                                : std::min({rest.rfind(' ', room), rest.find(' ', room), rest.size()});
    out.append(indent).append("// ").append(rest.substr(0, cut)).append("\n");
    rest.remove_prefix(std::min(cut + 1, rest.size()));
  }
}

void layOut(const Outline& outline, const std::string& indent, std::string& out) {
  layOutComment(printable(outline.comment), indent, out);
  const std::optional<std::string> line = onOneLine(outline);
  if (line && (outline.items.empty() || indent.size() + line->size() < kOutlineColumns)) {
    out += indent + *line;
    return;
  }
  out += indent + outline.open + '\n';
  for (const Outline& item : outline.items) {
    layOut(item, indent + "  ", out);
    out += &item == &outline.items.back() ? "\n" : ",\n";
  }
  out += indent + outline.close;
}

}  // namespace

Outline& Outline::note(const std::string& text) & {
  comment += (comment.empty() || text.empty() ? "" : " ") + text;
  return *this;
}

std::string Outline::text() const {
  std::string out;
  layOut(*this, "", out);
  return out + '\n';
}

std::string quotedName(const std::string& name) { return '"' + name + '"'; }

Outline member(const std::string& key, const std::string& value) {
  return {fmt::format(R"("{}": {})", key, value)};
}

Outline listMember(const std::string& key, Outlines items) {
  return {member(key, "[").open, std::move(items), "]"};
}

Outline objectMember(const std::string& key, Outlines members) {
  return {member(key, "{").open, std::move(members), "}"};
}

Outline step(const std::string& key, const std::string& value) {
  return {fmt::format(R"({{"{}": {}}})", key, value)};
}

Outline block(const std::string& key, const std::string& value, Outlines body) {
  return {fmt::format(R"({{"{}": {}, "do": [)", key, value), std::move(body), "]}"};
}

Outline goStep(const std::string& program, std::int64_t count) {
  return step("go", quotedName(program) + (count > 1 ? fmt::format(R"(, "count": {})", count) : ""));
}

}  // namespace gmpsim::derive
