#include "analysis/profile/profile_builder.hpp"

#include <algorithm>

namespace gmpsim {
namespace {

CodeFrame codeFrameOf(const Frame& frame) {
  return {std::string(frame.function), std::string(frame.file), frame.line, frame.author};
}

}  // namespace

ProfileFrameId ProfileBuilder::idOf(const ProfileFrame& frame) {
  const auto [entry, added] = ids_.try_emplace(frame, static_cast<ProfileFrameId>(frames_.size()));
  if (added) frames_.push_back(frame);
  return entry->second;
}

ProfileFrameId ProfileBuilder::push(const ProfileFrame& frame) {
  stack_.push_back(idOf(frame));
  return stack_.back();
}

ProfileFrameId ProfileBuilder::push(const Stack& stack, std::size_t place, std::size_t innermost) {
  for (std::size_t i = stack.frames.size(); i > innermost; --i) push(codeFrameOf(stack.frames[i - 1]));
  return idOf(codeFrameOf(stack.frames[place]));
}

void ProfileBuilder::endSample(ProfileFrameId place, ProfileFrameId manner, const Weight& weight) {
  samples_[{stack_, place, manner}].add(weight);
  stack_.clear();
}

StackProfile ProfileBuilder::finish(ProfileKind kind, Duration traceLength) && {
  StackProfile profile;
  profile.kind = kind;
  profile.traceLength = traceLength;
  profile.frames = std::move(frames_);
  for (const auto& [key, weight] : samples_) {
    const auto& [stack, place, manner] = key;
    profile.samples.push_back({stack, place, manner, weight});
    profile.total.add(weight);
  }
  std::stable_sort(profile.samples.begin(), profile.samples.end(),
                   [](const auto& a, const auto& b) { return a.weight.time > b.weight.time; });
  return profile;
}

}  // namespace gmpsim
