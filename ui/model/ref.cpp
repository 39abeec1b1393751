#include "ui/model/ref.hpp"

#include <array>
#include <charconv>

namespace gmpsim::ui {
namespace {
constexpr std::array<std::string_view, 5> kRefPrefixes{"none", "G", "M", "P", "fd"};
}

std::string refText(Ref ref) {
  const std::string prefix(kRefPrefixes[static_cast<std::size_t>(ref.type)]);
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
  for (std::size_t type = 1; type < kRefPrefixes.size(); ++type) {
    if (prefix == lowerCase(kRefPrefixes[type])) return {static_cast<Ref::Type>(type), id};
  }
  return {};
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace gmpsim::ui
