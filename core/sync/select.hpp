// Go's select statement.
#pragma once

#include <span>

#include "core/sync/channel.hpp"

namespace gmpsim::rt {

class Select {
 public:
  static constexpr std::int32_t kTimedOut = -1;
  static constexpr std::int32_t kDefault = -2;

  // Gives the index of the case that went ahead. `timeout` is a time.After case, or kForever. `scratch` has
  // room for a pointer a case. Nothing here owns memory, so that a run can end at any moment.
  static Task<std::int32_t> run(G& g, std::span<ChannelOp> cases, ChannelOp** scratch, Duration timeout,
                                bool hasDefault);

 private:
  using Order = std::span<ChannelOp*>;

  static void lockAll(M& m, Order byChannel);
  static void unlockAll(M& m, Order byChannel);
  static std::int32_t attemptAny(G& g, std::span<ChannelOp> cases, bool expired, G*& partner);
};

void selectTimedOut(M& m, G& g, std::uint32_t select);

}  // namespace gmpsim::rt
