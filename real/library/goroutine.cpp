// go, sleep and yield, and a program's own marks and spans.
#include <algorithm>

#include "real/library/library_runtime.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

NameId internLabel(rt::M& m, std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), limits::kNameBytes);
  const auto continuesCharacter = [](char byte) { return (byte & 0xc0) == 0x80; };  // in UTF-8
  while (size > 0 && size < text.size() && continuesCharacter(text[size])) --size;
  return size == 0 ? 0 : rt::internName(m, text.substr(0, size));
}

}  // namespace

void startBody(std::string_view name, MakeBody makeBody) {
  inRuntime("go", [&](rt::M& m) { rt::go(m, {GRole::User, internLabel(m, name)}, makeBody); });
}

// The run may have ended already, through what the goroutine's destructors have done. It still counts.
void reportEscape(rt::G& g) {
  LibraryRuntime& runtime = runtimeOf(*g.m);
  {
    const std::lock_guard<std::mutex> locked(runtime.endMutex);
    if (runtime.escaped == nullptr) runtime.escaped = std::current_exception();
  }
  tryInRuntime([](rt::M& m) { rt::failRun(m, std::current_exception()); });
}

void Sleep::start(rt::G& g) { (void)rt::sleep(g, toDuration(delay_)); }
void Yield::start(rt::G& g) { (void)rt::yield(g); }

}  // namespace detail

Delay::Delay(std::chrono::steady_clock::time_point when) {
  const auto now = std::chrono::steady_clock::now();
  if (when > now) *this = when - now;
}

void mark(std::string_view label, std::uint32_t index) {
  detail::inRuntime("mark", [&](rt::M& m) {
    m.emit(m.curg->id, ev::Mark{detail::internLabel(m, label), index});
  });
}

Span::Span(std::string_view label) {
  detail::inRuntime("Span", [&](rt::M& m) {
    if (m.log == nullptr) return;
    exceptions_ = std::uncaught_exceptions();
    began_ = m.now();
    label_ = detail::internLabel(m, label);
    m.emit(m.curg->id, ev::SpanBegin{label_});
  });
}

Span::~Span() {
  if (began_ < 0) return;
  detail::tryInRuntime([&](rt::M& m) {
    const Duration duration = m.now() - began_;
    m.emit(m.curg->id, ev::SpanEnd{label_, std::uncaught_exceptions() <= exceptions_, duration});
  });
}

}  // namespace library
}  // namespace gmpsim
