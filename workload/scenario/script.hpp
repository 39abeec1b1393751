// The steps of a scripted client, compiled to a flat list as programs are. The end of a script closes the
// connection.
#pragma once

#include <variant>
#include <vector>

#include "workload/scenario/steps.hpp"

namespace gmpsim {
namespace script {

struct Sleep {
  Distribution time;
  [[nodiscard]] auto operands() const { return std::tie(time); }
};

struct Send {
  Distribution size;
  [[nodiscard]] auto operands() const { return std::tie(size); }
};

struct Receive {
  Distribution size;
  [[nodiscard]] auto operands() const { return std::tie(size); }
};

struct Repeat {
  std::int64_t count = 0;  // or kEndless
  Pc end = 0;              // past its RepeatEnd
  [[nodiscard]] auto operands() const { return std::tie(count); }
};

struct RepeatEnd {
  Pc repeat = 0;
  [[nodiscard]] static auto operands() { return std::tuple(); }
};

struct Shutdown {};

struct HangUp {
  bool resets = false;  // "reset", as against "close"
  [[nodiscard]] auto operands() const { return std::tie(resets); }
};

using Any = std::variant<Sleep, Send, Receive, Repeat, RepeatEnd, Shutdown, HangUp>;

}  // namespace script

using Script = std::vector<script::Any>;

}  // namespace gmpsim
