#include "study/derive/code.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gmpsim::derive {
namespace {

// The outermost frames in which they differ, or nulls.
std::pair<const Frame*, const Frame*> partingOf(const Stack& stack, const Stack& other) {
  const auto [mine, theirs] =
      std::mismatch(stack.frames.rbegin(), stack.frames.rend(), other.frames.rbegin(), other.frames.rend());
  if (mine == stack.frames.rend() || theirs == other.frames.rend()) return {};
  return {&*mine, &*theirs};
}

// The file with its folder, which is enough to find it.
std::string_view endOfPath(std::string_view file) {
  const std::size_t name = file.rfind('/');
  const std::size_t folder = name == std::string_view::npos || name == 0 ? name : file.rfind('/', name - 1);
  return folder == std::string_view::npos ? file : file.substr(folder + 1);
}

}  // namespace

void Code::noteSequence(NameId first, NameId second, std::int64_t times) {
  const auto [earlier, later] = partingOf(stacks_[first], stacks_[second]);
  if (earlier == nullptr || earlier == &stacks_[first].frames.back() || earlier->function == later->function)
    return;
  sequences_[{earlier->function, later->function}] += times;
  sequences_[{later->function, earlier->function}] -= times;
  orders_.clear();
}

Order Code::compare(const Stack& stack, const Stack& other) const {
  if (stack.frames.empty() || other.frames.empty()) return Order::Unknown;
  const auto [mine, theirs] = partingOf(stack, other);
  if (mine == nullptr) return Order::Same;
  if (mine->function != theirs->function) {
    const auto seen = sequences_.find({mine->function, theirs->function});
    if (seen == sequences_.end() || seen->second == 0) return Order::Unknown;
    return seen->second > 0 ? Order::Before : Order::After;
  }
  // Parking and waking are two lines of one operation.
  if (mine->function.starts_with("runtime.")) return Order::Same;
  return mine->line < theirs->line ? Order::Before : Order::After;
}

Order Code::order(NameId stack, NameId other) {
  const auto [known, isNew] = orders_.try_emplace(std::uint64_t{stack} << 32 | other);
  if (isNew) known->second = compare(stacks_[stack], stacks_[other]);
  return known->second;
}

Site Code::siteOf(NameId stack) {
  const auto [known, isNew] = siteOfStack_.try_emplace(stack);
  if (isNew) known->second = sites_.try_emplace(describe(stack), sites_.size()).first->second;
  return known->second;
}

bool Code::isInFunctionOf(NameId stack, NameId other) {
  return other != 0 && passesThrough(stack, functionOf(other));
}

bool Code::isInCallOf(NameId stack, NameId other) {
  const Frame* place = stacks_[other].place();
  const std::vector<Frame>& frames = stacks_[stack].frames;
  return place != nullptr && std::find(frames.begin(), frames.end(), *place) != frames.end();
}

bool Code::passesThrough(NameId stack, std::string_view function) {
  const std::vector<Frame>& frames = stacks_[stack].frames;
  return std::any_of(frames.begin(), frames.end(),
                     [&](const Frame& frame) { return frame.function == function; });
}

std::string Code::describe(NameId stack) {
  const Frame* place = stacks_[stack].place();
  return place == nullptr ? ""
                          : fmt::format("{} {}:{}", place->function, endOfPath(place->file), place->line);
}

std::string_view Code::functionOf(NameId stack) {
  const Frame* place = stacks_[stack].place();
  return place == nullptr ? std::string_view() : place->function;
}

}  // namespace gmpsim::derive
