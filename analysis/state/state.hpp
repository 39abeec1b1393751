// The fold: the state of the whole runtime after any prefix of a trace. It believes what events say and
// judges nothing, so it takes damaged and imported traces too. It shares no logic with the runtime.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/state/records.hpp"
#include "analysis/state/table.hpp"
#include "core/base/limits.hpp"
#include "core/trace/event.hpp"

namespace gmpsim {

// Any id that a record names may be missing in a damaged trace: use the look-ups, which then give null.
class State {
 public:
  using TimerTable = Table<TimerInfo, std::uint64_t>;

  void apply(const Event& event) { apply(event, gs_.slotOf(event.g)); }
  // For a caller that has looked up gs().slotOf(event.g) already.
  void apply(const Event& event, Slot slot);
  // Back to before the first event. Keeps the memory.
  void clear();

  // The number of events applied, which is the index of the next.
  [[nodiscard]] EventIndex applied() const { return scalars_.applied; }
  [[nodiscard]] Time now() const { return scalars_.now; }
  [[nodiscard]] const std::optional<ev::RunEnd>& end() const { return scalars_.end; }

  [[nodiscard]] const GInfo* g(GId id) const { return gs_.find(id); }
  [[nodiscard]] const MInfo* m(MId id) const { return id < ms_.size() ? &ms_[id] : nullptr; }
  [[nodiscard]] const PInfo* p(PId id) const { return id < ps_.size() ? &ps_[id] : nullptr; }
  [[nodiscard]] const PdInfo* pd(PdId id) const { return pds_.find(id); }
  [[nodiscard]] const FdInfo* fd(Fd id) const { return fds_.find(id); }
  [[nodiscard]] const PdInfo* pdOf(Fd id) const;
  // The pending timer that a Timer event speaks of.
  [[nodiscard]] const TimerInfo* timer(TimerKind kind, GId g, PdId pd) const;

  [[nodiscard]] const Table<GInfo>& gs() const { return gs_; }
  [[nodiscard]] const std::vector<MInfo>& ms() const { return ms_; }  // by id
  [[nodiscard]] const std::vector<PInfo>& ps() const { return ps_; }  // by id; those past procs() are Dead
  [[nodiscard]] const Table<PdInfo>& pds() const { return pds_; }
  [[nodiscard]] const TimerTable& timers() const { return timers_; }
  [[nodiscard]] const Table<ChannelInfo>& channels() const { return channels_; }
  [[nodiscard]] const Table<MutexInfo>& mutexes() const { return mutexes_; }
  [[nodiscard]] const Table<PoolInfo>& pools() const { return pools_; }

  [[nodiscard]] std::uint32_t procs() const { return scalars_.procs; }
  [[nodiscard]] std::uint32_t count(GStatus status) const {
    return scalars_.gsByStatus[static_cast<std::size_t>(status)];
  }
  [[nodiscard]] std::uint32_t spinning() const { return scalars_.spinning; }
  [[nodiscard]] const PollerInfo& poller() const { return scalars_.poller; }
  [[nodiscard]] const GcInfo& gc() const { return scalars_.gc; }
  [[nodiscard]] const WorldInfo& world() const { return scalars_.world; }
  [[nodiscard]] bool throttled() const { return scalars_.throttled; }

  // Each list has its size at hand; its head is the next to be taken.
  [[nodiscard]] const Chain& global() const { return scalars_.global; }
  [[nodiscard]] const Chain& idlePs() const { return scalars_.idlePs; }
  [[nodiscard]] const Chain& idleMs() const { return scalars_.idleMs; }
  [[nodiscard]] const Chain& pollCache() const { return scalars_.pollCache; }  // without those never used
  [[nodiscard]] const Chain& readyList() const { return scalars_.readyList; }

  // What the pollers other than epoll have in place of a ready list. Only a simulated kernel has notices.
  [[nodiscard]] const NoticeInfo* notice(Fd fd, Direction direction) const {
    return notices_.find(halfKey(fd, direction));
  }
  [[nodiscard]] std::size_t noticeCount() const { return notices_.size(); }
  [[nodiscard]] std::vector<NoticeInfo> notices(std::size_t most = SIZE_MAX) const;  // the oldest first
  // With any poller: since when the kernel has had news of the fd that no poll has taken. epoll's ready list
  // does not tell the directions apart.
  [[nodiscard]] std::optional<Time> unpolledSince(Fd fd, Direction direction = Direction::Both) const;
  [[nodiscard]] const std::vector<Fd>& pollSet() const { return pollSet_; }
  [[nodiscard]] const OperationInfo* operation(Fd fd, Direction direction) const {
    return operations_.find(halfKey(fd, direction));
  }
  [[nodiscard]] const Table<OperationInfo>& operations() const { return operations_; }
  [[nodiscard]] const std::vector<SubmissionInfo>& submissionQueue() const { return submissionQueue_; }

  // The first `most` entries of those lists. `queue` is global(), or a P's ring or runnext.
  [[nodiscard]] std::vector<GId> gIds(const Chain& queue, std::size_t most = SIZE_MAX) const;
  [[nodiscard]] std::vector<PId> idlePIds(std::size_t most = SIZE_MAX) const;
  [[nodiscard]] std::vector<MId> idleMIds(std::size_t most = SIZE_MAX) const;
  [[nodiscard]] std::vector<PdId> pollCacheIds(std::size_t most = SIZE_MAX) const;
  [[nodiscard]] std::vector<Fd> readyFds(std::size_t most = SIZE_MAX) const;
  [[nodiscard]] GId head(const Chain& queue) const { return queue.empty() ? kNoG : gs_[queue.head].id; }
  // The earliest `most` timers of a P. It looks at every timer.
  [[nodiscard]] std::vector<TimerInfo> timersOf(PId owner, std::size_t most = SIZE_MAX) const;

  // What a copy takes.
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Scalars {
    EventIndex applied = 0;
    Time now = 0;
    std::optional<ev::RunEnd> end;
    std::uint32_t procs = 0;
    std::uint32_t spinning = 0;
    std::array<std::uint32_t, enumeratorCount<GStatus>()> gsByStatus{};
    Chain global, idlePs, idleMs, pollCache, readyList, notices;
    PollerInfo poller;
    GcInfo gc;
    WorldInfo world;
    bool throttled = false;
  };

  // The record of an id, made if need be; null for none.
  MInfo* touchM(MId id) {
    if (id == kNoM) return nullptr;
    if (id >= ms_.size()) growMs(id);
    ms_[id].seen = true;
    return &ms_[id];
  }
  PInfo* touchP(PId id) {
    if (id >= limits::kProcs) return nullptr;
    if (id >= ps_.size()) growPs(id);
    return &ps_[id];
  }

  // goroutines.cpp
  void applyToG(const Event& event, Slot slot);
  Slot admit(const Event& event, Slot slot);
  void setStatus(Slot slot, GStatus status, const Event& event);
  void run(Slot slot, const Event& event);
  void leaveM(GInfo& g);
  void hold(GInfo& g, MId m);
  void release(GId id, MId m);
  Chain* queueOf(Queue queue, PId owner);
  void unqueue(Slot slot);
  void move(Slot slot, const Event& event);
  void lockThread(GInfo& g, MId m);
  void setGcWork(GInfo& g, bool working, GcRole role);
  void retire(Slot slot, const Event& event);

  // threads.cpp
  void growMs(MId id);
  void growPs(PId id);
  void setProcs(const ev::Procs& change);
  void changeP(const Event& event);
  void startM(const Event& event);
  void setStatus(MInfo& m, MStatus status);
  void setSpinning(MInfo& m, bool spinning);

  // polling.cpp
  void blockInPoller(const Event& event);
  void returnFromPoll(const Event& event);
  void openPd(const Event& event);
  void freePd(const Event& event);
  void setWord(PdInfo& pd, WordInfo& word, Word value, const Event& event);
  void changeWord(const Event& event);
  void changeDeadline(const Event& event);
  void changeReadyList(const Event& event);
  void changeTimer(const Event& event);

  // other_pollers.cpp
  void changeNotice(const Event& event);
  void changePollSet(const Event& event);
  void disarm(const ev::PollEvent& polled);
  void changeOperation(const Event& event);
  void submitQueue();

  // state.cpp
  void changeWorld(const Event& event);
  void changeGc(const Event& event);
  void changeChannel(const Event& event);
  void changeMutex(const Event& event);
  void changePool(const Event& event);

  Scalars scalars_;
  Table<GInfo> gs_;
  std::vector<MInfo> ms_;
  std::vector<PInfo> ps_;
  Table<PdInfo> pds_;
  Table<FdInfo, Fd> fds_;
  Table<NoticeInfo> notices_;        // by halfKey()
  Table<OperationInfo> operations_;  // the same
  std::vector<Fd> pollSet_;
  std::vector<SubmissionInfo> submissionQueue_;
  TimerTable timers_;
  Table<ChannelInfo> channels_;
  Table<MutexInfo> mutexes_;
  Table<PoolInfo> pools_;
};

}  // namespace gmpsim
