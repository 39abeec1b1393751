// Keeps checkpoints of the positions while a trace is read, and corrects them when a guess proves wrong.
#include "report/code/positions.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {

// Not in begin(), which would keep the trace's producer waiting for a large scenario.
void CodeIndex::load() {
  constexpr std::size_t kCheckpointBytes = std::size_t{256} << 20;
  loaded_ = true;
  if (header_->scenario.empty()) return;
  try {
    map_ = std::make_unique<CodeMap>(parseScenario(header_->scenario, "the trace's scenario"));
  } catch (const InputError&) {
    return;  // the trace is worth showing without it, and the checks say what is wrong
  }
  seeker_ = std::make_unique<SeekerOf<CodePositions>>(store_, kCheckpointBytes,
                                                      CodePositions(*map_, *header_, corrections_));
}

void CodeIndex::write(std::span<const Event> events) {
  if (!loaded_) load();
  if (!seeker_) return;
  seeker_->index(events, [this](const CodePositions& positions, const Event& /*event*/) {
    const std::optional<CodePositions::Correction>& correction = positions.correction();
    if (!correction) return;
    corrections_[correction->decided] = correction->next;
    seeker_->revise(correction->decided, [&](CodePositions& earlier) { earlier.correct(*correction); });
  });
}

}  // namespace gmpsim
