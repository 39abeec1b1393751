#include "analysis/gotrace/entities.hpp"

#include <fmt/core.h>

#include "core/base/limits.hpp"
#include "core/base/size.hpp"

namespace gmpsim::gotrace {
namespace {

[[noreturn]] void refuseMoreThan(std::int64_t limit, std::string_view what, std::uint64_t position) {
  throw BrokenTrace(position,
                    fmt::format("the trace has more than {} {}, which is gmpsim's limit", limit, what));
}

}  // namespace

Entities::Entities() : procs_(limits::kProcs) {
  for (std::size_t id = 0; id < procs_.size(); ++id) procs_[id].id = static_cast<PId>(id);
  threads_.try_emplace(kNoThread);
}

Goroutine& Entities::goroutine(std::uint64_t goid, std::uint64_t position) {
  Goroutine*& found = byGoid_.obtain(goid);
  if (found != nullptr) return *found;
  if (byGoid_.size() > limits::kGoroutines) refuseMoreThan(limits::kGoroutines, "live goroutines", position);
  if (vacant_.empty()) vacant_.push_back(&goroutines_.emplace_back());
  found = vacant_.back();
  vacant_.pop_back();
  found->goid = goid;
  const bool fits = goid != kNoG && goid < kFirstSpareId && !used_.contains(goid);
  found->id = fits ? static_cast<GId>(goid) : nextSpareId_++;
  return *found;
}

void Entities::remove(Goroutine& goroutine) {
  byGoid_.erase(goroutine.goid);
  goroutine = {};
  vacant_.push_back(&goroutine);
}

Proc& Entities::proc(std::uint64_t id, std::uint64_t position) {
  if (id >= procs_.size()) refuseMoreThan(limits::kProcs, "Ps", position);
  return procs_[toSize(id)];
}

Thread& Entities::thread(std::uint64_t tid, std::uint64_t position) {
  const auto [place, added] = threads_.try_emplace(tid);
  Thread& thread = place->second;
  if (!added) return thread;
  if (vacantMs_.empty()) {
    if (nextM_ == limits::kThreads) refuseMoreThan(limits::kThreads, "threads at once", position);
    vacantMs_.push_back(nextM_++);
  }
  thread.tid = tid;
  thread.id = vacantMs_.back();
  vacantMs_.pop_back();
  return thread;
}

void Entities::reclaimThreads() {
  if (threads_.size() < limits::kThreads / 2) return;
  std::erase_if(threads_, [this](const auto& item) {
    const Thread& thread = item.second;
    const bool unused = thread.id != kNoM && thread.g == nullptr && thread.p == nullptr;
    if (unused) vacantMs_.push_back(thread.id);
    return unused;
  });
}

}  // namespace gmpsim::gotrace
