// Puts a profile together a sample at a time, keeping each frame and each stack once.
#pragma once

#include <map>
#include <tuple>

#include "analysis/profile/stack_profile.hpp"

namespace gmpsim {

class ProfileBuilder {
 public:
  // Each of these adds to the inner end of the sample in hand, and gives the id of a frame: its only one, or
  // the one at `place`. That is an index into the stack's frames, as `innermost` is.
  ProfileFrameId push(const ProfileFrame& frame);
  ProfileFrameId push(const Stack& stack, std::size_t place, std::size_t innermost = 0);
  [[nodiscard]] ProfileFrameId innermost() const { return stack_.back(); }
  void endSample(ProfileFrameId place, ProfileFrameId manner, const Weight& weight);

  StackProfile finish(ProfileKind kind, Duration traceLength) &&;

 private:
  using SampleKey = std::tuple<std::vector<ProfileFrameId>, ProfileFrameId, ProfileFrameId>;

  ProfileFrameId idOf(const ProfileFrame& frame);

  std::vector<ProfileFrame> frames_;
  std::map<ProfileFrame, ProfileFrameId> ids_;
  std::vector<ProfileFrameId> stack_;
  std::map<SampleKey, Weight> samples_;
};

}  // namespace gmpsim
