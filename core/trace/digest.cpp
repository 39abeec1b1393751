#include "core/trace/digest.hpp"

#define XXH_STATIC_LINKING_ONLY  // for the size of XXH3_state_t
#include <fmt/core.h>
#include <xxhash.h>
#ifdef GMPSIM_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>  // the same functions, with the widest instructions that the CPU has
#endif

#include <bit>

namespace gmpsim {

static_assert(std::endian::native == std::endian::little,
              "events are hashed and stored as they lie in memory");

struct Digest::State {
  XXH3_state_t hash{};

  void add(std::uint64_t number) { XXH3_64bits_update(&hash, &number, sizeof number); }
  void add(const std::string& text) {
    add(text.size());
    XXH3_64bits_update(&hash, text.data(), text.size());
  }
};

Digest::Digest() : state_(std::make_unique<State>()) {
  // xxHash chooses its instructions at the first call, with no lock, so one thread makes that call.
  [[maybe_unused]] static const bool chosen = [&] {
    XXH3_64bits_reset(&state_->hash);
    state_->add(std::uint64_t{0});
    return true;
  }();
}
Digest::~Digest() = default;

void Digest::begin(const TraceHeader& header) {
  header_ = &header;
  XXH3_64bits_reset(&state_->hash);
}

void Digest::write(std::span<const Event> events) {
  XXH3_64bits_update(&state_->hash, events.data(), events.size_bytes());
}

void Digest::end() {
  for (NameId id = 0; id < header_->names.size(); ++id) state_->add(header_->names[id]);
  state_->add(header_->clientGroups.size());
  for (const std::string& group : header_->clientGroups) state_->add(group);
  text_ = fmt::format("{:016x}", XXH3_64bits_digest(&state_->hash));
}

}  // namespace gmpsim
