// The names that a scenario's steps use, and the indexes that they stand for.
//
// Every list of named things is sorted, so that the order of a file cannot reach a run. Programs, channels,
// pools, tables and backends are declared, and a use of one is resolved at once. Labels, mutexes and
// listeners exist by being used, so their order is known only after the last step: each use is noted, and
// filled in by finish().
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/json/field.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

class Symbols {
 public:
  // Each list is sorted.
  Symbols(Field::Words programs, Field::Words channels, Field::Words pools, Field::Words backends,
          const AmountTables& tables)
      : programs_(std::move(programs)),
        channels_(std::move(channels)),
        pools_(std::move(pools)),
        backends_(std::move(backends)),
        tables_(&tables) {}

  [[nodiscard]] const AmountTables& tables() const { return *tables_; }

  // The reference must stay at its address until finish().
  void resolve(const Field& name, ProgramRef& program) const;
  void resolve(const Field& name, ChannelRef& channel) const;
  void resolve(const Field& name, PoolRef& pool) const;
  void resolve(const Field& name, TableRef& table) const;
  void resolve(const Field& name, BackendRef& backend) const;
  void resolve(const Field& name, LabelRef& label) { labels_[name.name()].push_back(&label.index); }
  void resolve(const Field& name, MutexRef& mutex) { mutexes_[name.name()].push_back(&mutex.index); }
  void resolve(const Field& name, ListenerRef& listener) {
    listeners_[name.name()].push_back(&listener.index);
  }

  // Also gives the scenario its names, mutexes and listeners.
  void finish(Scenario& scenario) const;

 private:
  using Uses = std::map<std::string, std::vector<std::uint32_t*>>;

  Field::Words programs_, channels_, pools_, backends_;
  const AmountTables* tables_;
  Uses labels_, mutexes_, listeners_;
};

// The index of `name` in the sorted `names`, which are of things called `what`.
std::uint32_t resolveName(const Field& name, const Field::Words& names, const std::string& what,
                          const std::string& whereDeclared);

}  // namespace gmpsim
