// The platform under the fuzzed window: so little memory that every run is short, and no real runs.
#include "ui/model/platform.hpp"

#include "core/base/error.hpp"
#include "tests/fuzz/support.hpp"

namespace gmpsim::ui::platform {

std::uint64_t memoryBytes() {
  constexpr std::uint64_t kBytesPerEvent = 40;
  return fuzz::kMostEvents * kBytesPerEvent;
}

std::string outOfMemoryText() { return "out of memory"; }

bool hasFolders() { return false; }

bool hasCatalogue(Language /*language*/) { return true; }

bool offers(UiCommand command) { return command != UiCommand::RunReal; }

std::string keyLabel(std::string_view key) { return std::string(key); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): as the header has it
Producer fromRealWorld(std::shared_ptr<const Scenario> /*scenario*/) {
  throw Error("there are no real runs");
}

}  // namespace gmpsim::ui::platform
