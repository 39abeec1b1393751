#include "ui/model/ref.hpp"

#include <charconv>

#include "core/base/spelling.hpp"

namespace gmpsim::ui {
namespace {

std::string_view prefixOf(Ref::Type type) {
  switch (type) {
    case Ref::Type::None:
      return "none";
    case Ref::Type::G:
      return "G";
    case Ref::Type::M:
      return "M";
    case Ref::Type::P:
      return "P";
    case Ref::Type::Fd:
      return "fd";
  }
  return "";
}

}  // namespace

std::string refText(Ref ref) {
  const std::string prefix(prefixOf(ref.type));
  return ref ? prefix + std::to_string(ref.id) : prefix;
}

Ref parseRef(std::string_view text) {
  const std::size_t digits = text.find_first_of("0123456789");
  if (digits == std::string_view::npos) return {};
  std::uint32_t id = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + digits, end, id);
  if (parsed.ec != std::errc() || parsed.ptr != end) return {};
  const std::string prefix = lowerCase(text.substr(0, digits));
  for (const Ref::Type type : {Ref::Type::G, Ref::Type::M, Ref::Type::P, Ref::Type::Fd}) {
    if (prefix == lowerCase(prefixOf(type))) return {type, id};
  }
  return {};
}

}  // namespace gmpsim::ui
