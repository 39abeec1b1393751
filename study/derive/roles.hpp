// Sorts the goroutines of a trace by their role in the program.
#pragma once

#include <vector>

#include "study/derive/code.hpp"
#include "study/derive/observation.hpp"

namespace gmpsim::derive {

enum class Role : std::uint8_t {
  Ignored,   // the runtime's, the tracer's, or one whose beginning is missing
  Helper,    // of Go's library, such as net/http's readLoop: its time counts for those whom it helps
  Server,    // reads one request after another
  Stream,    // handles one request of a shared connection
  Child,     // started for one piece of work
  Resident,  // loops
};

// The goroutines that have one first function.
struct Group {
  NameId name = 0;
  std::vector<Index> lives;
  NameId rest = 0;      // the stack at which its residents wait for their next episode
  bool works = false;   // other goroutines send it jobs there
  bool relays = false;  // it waits there for the network, and may be reading the answers to others' calls
  Index rank = 0;       // jobs flow from lower ranks to higher
};

// Where a request's own goroutine takes it up, and the write that ends its reply. Either may be missing.
struct RequestActs {
  ActRef first;
  ActRef reply;
};

struct Roles {
  std::vector<Role> byLife;
  std::vector<Index> groupOf;  // by life
  std::vector<Group> groups;
  std::vector<RequestActs> requests;  // beside the observation's

  [[nodiscard]] const Group& group(Index life) const { return groups[groupOf[life]]; }
  [[nodiscard]] bool helps(Index life) const {
    return byLife[life] == Role::Helper || (byLife[life] == Role::Resident && group(life).relays);
  }
};

Roles rolesOf(const Observation& seen, Code& code);

// Whether a resident ends one episode with this act, by waiting for the next or by taking it from a sender.
bool isAtRest(const Observation& seen, const Roles& roles, Code& code, ActRef at);

}  // namespace gmpsim::derive
