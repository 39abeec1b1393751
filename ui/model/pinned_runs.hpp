// The runs that stay beside the open one, through what-ifs and other files, until they are unpinned.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ui/model/run.hpp"

namespace gmpsim::ui {

// A run, and the file that it came from.
struct NamedRun {
  std::string path;
  std::shared_ptr<Run> run;
};

struct TitledRun {
  std::string title;
  std::shared_ptr<Run> run;
};

class PinnedRuns {
 public:
  static constexpr std::size_t kMost = 2;

  // Throws Error if no further run can be pinned.
  void requireRoom() const;
  // A run that is pinned already stays as it is.
  void pin(const NamedRun& run);
  void clear() { pinned_.clear(); }

  [[nodiscard]] bool empty() const { return pinned_.empty(); }
  [[nodiscard]] const std::vector<NamedRun>& all() const { return pinned_; }
  [[nodiscard]] bool anyBeside(const Run* open) const;
  // When the longest ends, or 0.
  [[nodiscard]] Time end() const;
  // The open run and then the others, under titles that tell them apart.
  [[nodiscard]] std::vector<TitledRun> beside(const NamedRun& open) const;

 private:
  [[nodiscard]] std::string titleOf(const NamedRun& run) const;

  std::vector<NamedRun> pinned_;
};

}  // namespace gmpsim::ui
