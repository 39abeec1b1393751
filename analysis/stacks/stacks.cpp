#include "analysis/stacks/stacks.hpp"

#include <algorithm>
#include <charconv>

#include "analysis/state/beside.hpp"

namespace gmpsim {
namespace {

// A module that the go command fetched has its version in its folder's name.
Author authorOf(std::string_view function, std::string_view file) {
  if (isFrameworkFunction(function)) return Author::Framework;
  const bool fetched =
      file.find("@v") != std::string_view::npos || file.find("vendor/") != std::string_view::npos;
  return fetched ? Author::Dependency : Author::Program;
}

// "main.run /src/my app/main.go:12". A file's name may hold spaces and colons, and a function's neither.
Frame parseFrame(std::string_view text) {
  const std::size_t space = std::min(text.find(' '), text.size());
  Frame frame{text.substr(0, space), text.substr(std::min(space + 1, text.size()))};
  if (const std::size_t colon = frame.file.rfind(':'); colon != std::string_view::npos) {
    std::from_chars(frame.file.data() + colon + 1, frame.file.data() + frame.file.size(), frame.line);
    frame.file = frame.file.substr(0, colon);
  }
  frame.author = authorOf(frame.function, frame.file);
  return frame;
}

// A driver that database/sql calls is no more to blame than database/sql is, whoever wrote it.
std::size_t innermostBy(const std::vector<Frame>& frames, Author author) {
  std::size_t found = Stack::kNoFrame;
  for (std::size_t i = frames.size(); i > 0 && !callsDriver(frames[i - 1].function); --i) {
    if (frames[i - 1].author == author) found = i - 1;
  }
  return found;
}

// Middleware hands a request on as a router does, so the innermost hand-over is the one to the handler.
std::size_t handlerIn(const std::vector<Frame>& frames) {
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Dispatch dispatch = dispatchOf(frames[i].function);
    // A function of the program's that calls a proxy or a file server says more than they do.
    const bool wrapped = frames[i].author == Author::Framework && i + 1 < frames.size() &&
                         frames[i + 1].author != Author::Framework;
    if (dispatch == Dispatch::IsHandler && !wrapped) return i;
    if (dispatch != Dispatch::CallsHandler) continue;
    const bool calledOne =
        i > 0 && (frames[i - 1].author != Author::Framework || isBuiltInHandler(frames[i - 1].function));
    if (calledOne) return i - 1;
  }
  return Stack::kNoFrame;
}

// Go follows frame pointers. A function that is interrupted before it has set up its frame hides its caller,
// and if that was the handler, the program's innermost frame is only some middleware.
bool lacksHandlersFrame(const Stack& stack) {
  for (std::size_t i = 0; i < std::min(stack.own, stack.frames.size()); ++i) {
    if (callsHandlerDirectly(stack.frames[i].function))
      return i == 0 || !mayBeHandler(stack.frames[i - 1].function);
  }
  return false;
}

}  // namespace

const Frame* Stack::place() const {
  if (own != kNoFrame) return &frames[own];
  for (const Frame& frame : frames) {
    if (!isRuntimeFunction(frame.function)) return &frame;
  }
  return frames.empty() ? nullptr : &frames.back();
}

Stack parseStack(std::string_view text) {
  Stack stack;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    stack.frames.push_back(parseFrame(text.substr(0, end)));
    stack.traits.addFrame(stack.frames.back().function, stack.frames.size() == 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  stack.own = innermostBy(stack.frames, Author::Program);
  if (stack.own == Stack::kNoFrame) stack.own = innermostBy(stack.frames, Author::Dependency);
  if (stack.own != Stack::kNoFrame && lacksHandlersFrame(stack)) {
    stack.own = Stack::kNoFrame;
  } else {
    stack.handler = handlerIn(stack.frames);
  }
  return stack;
}

std::string_view handlerName(std::string_view text) {
  const Stack stack = parseStack(text);
  return stack.handler != Stack::kNoFrame ? stack.frames[stack.handler].function : text;
}

const Stack& Stacks::parse(NameId id) {
  stacks_.push_back(id < names_->size() ? parseStack((*names_)[id]) : Stack());
  if (id < names_->size()) notesAt(parsed_, id) = &stacks_.back();
  return stacks_.back();
}

}  // namespace gmpsim
