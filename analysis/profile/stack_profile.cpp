#include "analysis/profile/stack_profile.hpp"

#include <algorithm>
#include <map>

namespace gmpsim {

std::vector<ProfilePlace> placesOf(const StackProfile& profile) {
  std::map<std::pair<ProfileFrameId, ProfileFrameId>, Weight> weights;
  for (const ProfileSample& sample : profile.samples)
    weights[{sample.place, sample.manner}].add(sample.weight);
  std::vector<ProfilePlace> places;
  places.reserve(weights.size());
  for (const auto& [frames, weight] : weights) places.push_back({frames.first, frames.second, weight});
  std::stable_sort(places.begin(), places.end(),
                   [](const auto& a, const auto& b) { return a.weight.time > b.weight.time; });
  return places;
}

}  // namespace gmpsim
