// Describes the clients: when their requests came, and whether they wait for a reply before they send again.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "study/derive/derivation.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// Compares the busier half of the trace's tenths with the others.
double unevennessOf(const std::vector<Time>& arrivals, Duration length) {
  std::array<std::int64_t, 10> counts{};
  for (const Time at : arrivals)
    ++counts.at(static_cast<std::size_t>(std::min<Duration>(at * 10 / length, 9)));
  std::sort(counts.begin(), counts.end());
  const auto middle = counts.begin() + counts.size() / 2;
  const std::int64_t quiet = std::accumulate(counts.begin(), middle, std::int64_t{0});
  return shareOf(std::accumulate(middle, counts.end(), std::int64_t{0}), std::max<std::int64_t>(quiet, 1));
}

}  // namespace

void describeLoad(Derivation& derivation) {
  Model& model = derivation.model;
  Load& load = model.load;
  std::vector<Index> requests;
  for (const EpisodeKind& kind : model.kinds) {
    if (kind.drive == Drive::Request)
      requests.insert(requests.end(), kind.episodes.begin(), kind.episodes.end());
  }
  std::sort(requests.begin(), requests.end());  // they were made in the order of their arrival
  for (const Index request : requests) load.handlers.push_back(model.episodes[request].kind);
  load.unevenness = unevennessOf(load.arrivals, model.length);

  std::map<Index, Time> replied;  // by the life of a connection
  std::vector<Duration> pauses, latencies;
  for (std::size_t i = 0; i < derivation.seen.requests.size(); ++i) {
    const ObservedRequest& request = derivation.seen.requests[i];
    const ActRef first = derivation.roles.requests[i].first;
    if (!first) continue;
    const auto [latest, isNew] = replied.try_emplace(first.life);
    if (!isNew) pauses.push_back(request.start - latest->second);
    latest->second = request.end();
    latencies.push_back(request.latency);
  }
  constexpr std::size_t kRequestsOfKeptConnection = 4;
  const bool keepsConnections = kRequestsOfKeptConnection * replied.size() < latencies.size();
  // Arrivals are inferred, so a few requests may seem to come a little before the reply to the last.
  const bool waitsForReplies = quantile(pauses, 0.01) > -kMillisecond;
  // Otherwise the client opens a connection or a stream whenever it needs one.
  load.connections = keepsConnections && waitsForReplies ? std::ssize(replied) : 0;
  const Duration paused = std::accumulate(pauses.begin(), pauses.end(), Duration{0});
  const Duration served = std::accumulate(latencies.begin(), latencies.end(), Duration{0});
  // Connections that are busy for most of the time belong to clients that send as fast as they are answered.
  if (load.connections == 0 || paused > served / 2) return;
  for (const Duration pause : pauses) load.thinking.push_back(std::max<Duration>(pause, 0));
}

}  // namespace gmpsim::derive
