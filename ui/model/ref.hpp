// The name of a goroutine, thread, P or descriptor: what is selected, hovered over and linked to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gmpsim::ui {

struct Ref {
  enum class Type : std::uint8_t { None, G, M, P, Fd };

  Type type = Type::None;
  std::uint32_t id = 0;

  static constexpr Ref g(std::uint32_t id) { return {Type::G, id}; }
  static constexpr Ref m(std::uint32_t id) { return {Type::M, id}; }
  static constexpr Ref p(std::uint32_t id) { return {Type::P, id}; }
  static constexpr Ref fd(std::int64_t id) { return {Type::Fd, static_cast<std::uint32_t>(id)}; }

  explicit operator bool() const { return type != Type::None; }
  [[nodiscard]] bool is(Type wanted) const { return type == wanted; }
  bool operator==(const Ref&) const = default;
  bool operator<(const Ref& other) const { return type != other.type ? type < other.type : id < other.id; }
};

// "G7", "fd5"; "none".
std::string refText(Ref ref);
// The reverse, in either case. Anything else gives no Ref.
Ref parseRef(std::string_view text);

}  // namespace gmpsim::ui
