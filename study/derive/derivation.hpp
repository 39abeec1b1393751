// What the stages of a derivation share, and the stages in their order (model.hpp).
#pragma once

#include <vector>

#include "study/derive/model.hpp"
#include "study/derive/roles.hpp"

namespace gmpsim::derive {

// The acts of an episode. An episode that a later stage makes up has none.
struct Stretch {
  Index life = kNoIndex;
  Index first = 0;
  Index last = 0;  // the one after
  Time due = 0;    // when its timer was, if one began it
  ActRef reply;
  Index parent = kNoIndex;  // the episode that started it
  int depth = 0;            // in a chain of those
};

struct Derivation {
  explicit Derivation(Observation observed) : seen(std::move(observed)), code(seen.names) {}
  Derivation(const Derivation&) = delete;

  Observation seen;
  Code code;
  Roles roles;
  Model model;
  std::vector<Stretch> stretches;             // by episode
  std::vector<std::vector<Index>> episodeOf;  // by life and act
  std::vector<Index> queueOf;                 // by group

  [[nodiscard]] Index episodeAt(ActRef act) const { return act ? episodeOf[act.life][act.act] : kNoIndex; }
  Index addKind(Drive drive, std::string function, NameId stack = 0);
  Index addEpisode(Index kind, Time begin, const Stretch& stretch);
};

// A sleep cannot stand for a shorter wait, since an idle runtime rounds it up to a millisecond.
inline constexpr Duration kShortestKeptWait = 300 * kMicrosecond;

void sortEpisodes(Model& model, Index kind);

void cutEpisodes(Derivation& derivation);
void takeOutMarking(Derivation& derivation);
void translate(Derivation& derivation);
void nameUnknownHandlers(Derivation& derivation);
void linkJobs(Derivation& derivation);
void placeJoins(Derivation& derivation);
void placeResources(Derivation& derivation);
void placeHolds(Derivation& derivation, const EpisodeKind& kind, Index resource);
void setClocks(Derivation& derivation);
void describeLoad(Derivation& derivation);

}  // namespace gmpsim::derive
