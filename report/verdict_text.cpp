#include "report/verdict_text.hpp"

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/terms.hpp"

namespace gmpsim {
namespace {

std::string resourceText(const Culprit& culprit) {
  const bool named = !culprit.object.empty();
  switch (culprit.resource) {
    case Resource::Mutex:
      return named ? say("verdict.named_mutex", "the mutex `{}`", culprit.object)
                   : say("verdict.mutex", "a mutex");
    case Resource::RwMutex:
      return named ? say("verdict.named_rw_mutex", "the RWMutex `{}`", culprit.object)
                   : say("verdict.rw_mutex", "an RWMutex");
    case Resource::Pool:
      return named ? say("verdict.named_pool", "a place in the pool `{}`", culprit.object)
                   : say("verdict.pool", "a place in a pool");
    case Resource::Channel:
      return named ? say("verdict.named_channel", "the channel `{}`", culprit.object)
                   : say("verdict.channel", "a channel");
    case Resource::None:
    case Resource::Other:
      return say("verdict.other_resource", "another goroutine");
  }
  unknownEnumerator();
}

std::string whileText(Cause doing) {
  if (doing == Cause::Syscall) return say("verdict.while.syscall", "while it was in a system call");
  if (doing == Cause::Sleep) return say("verdict.while.sleep", "while it slept");
  if (doing == Cause::Network) return say("verdict.while.network", "while it waited for the network");
  if (doing == Cause::Assist || doing == Cause::Gc)
    return say("verdict.while.assist", "while it paid the collector for its allocations");
  return say("verdict.while.running", "while it computed");
}

std::string heldText(const std::string& who, const Culprit& culprit) {
  const std::string meanwhile = whileText(culprit.doing);
  if (culprit.resource == Resource::Channel)
    return say("verdict.held_channel", "{} kept others waiting on {} {}", who, resourceText(culprit),
               meanwhile);
  if (culprit.resource == Resource::Other)
    return say("verdict.held_up", "{} kept others waiting {}", who, meanwhile);
  return say("verdict.held", "{} held {} {}", who, resourceText(culprit), meanwhile);
}

std::string ownWorkText(const std::string& who, Cause doing) {
  if (doing == Cause::Syscall) return say("verdict.own.syscall", "{} was in system calls", who);
  if (doing == Cause::Sleep) return say("verdict.own.sleep", "{} slept", who);
  return say("verdict.own.running", "{} computed", who);
}

std::string machineText(Cause cause) {
  if (cause == Cause::Neighbour) return say("verdict.neighbour", "another process had the CPU");
  return cause == Cause::Throttled ? say("verdict.throttled", "the CPU quota was spent")
                                   : say("verdict.descheduled", "the kernel gave a thread no CPU");
}

std::string waiterText(const Verdict& verdict, const SourcePlace& waiter) {
  const std::string place =
      waiter.file.empty() ? waiter.function
                          : say("verdict.function_at", "{} at {}", waiter.function, sourceLineText(waiter));
  if (!verdict.population) return say("verdict.waiter.goroutines", "others waited in {}", place);
  return verdict.population->spans ? say("verdict.waiter.spans", "the spans waited in {}", place)
                                   : say("verdict.waiter.requests", "the requests waited in {}", place);
}

// "unpolled 9.80 ms, runnable 2.10 ms".
std::string partsText(const Culprit& culprit, bool inferred) {
  constexpr Duration kNegligibleRatio = 50;  // of the whole to a part that is left out
  std::vector<std::string> parts;
  for (const auto& [cause, time] : culprit.parts.ranked()) {
    if (time * kNegligibleRatio < culprit.parts.total()) break;
    const std::string part = fmt::format("{} {}", termFor(cause), formatDuration(time));
    parts.push_back(inferred && cause == Cause::Unpolled ? say("verdict.inferred", "{} (inferred)", part)
                                                         : part);
  }
  return listText(parts);
}

std::string wayText(const std::string& who, const Culprit& culprit) {
  switch (culprit.kind) {
    case CulpritKind::HeldPs:
      return say("verdict.held_ps", "{} kept the Ps from other work {}", who, whileText(culprit.doing));
    case CulpritKind::HeldResource:
      return heldText(who, culprit);
    case CulpritKind::OwnWork:
      return ownWorkText(who, culprit.doing);
    case CulpritKind::Backend:
      return say("verdict.backend", "{} waited for a backend", who);
    case CulpritKind::Allocated:
      return say("verdict.allocated", "{} paid the collector for its allocations", who);
    case CulpritKind::Collector:
      return say("verdict.collector", "the garbage collector had the Ps, or had stopped the world");
    case CulpritKind::StoppedWorld:
      if (culprit.object.empty()) return say("verdict.stopped", "the world was stopped");
      return say("verdict.stopped_for", "{} stopped the world, for `{}`", who, culprit.object);
    case CulpritKind::UnknownHolder:
      return say("verdict.unknown_holder",
                 "a goroutine waited for {}, and the trace does not show who was to blame",
                 resourceText(culprit));
    case CulpritKind::ThreadWaking:
      return say("verdict.thread_waking", "a P was free, and its thread had to wake");
    case CulpritKind::Client:
      if (culprit.cause() == Cause::Client)
        return say("verdict.at_client", "requests waited at the client, or had to be tried again");
      return say("verdict.client", "the client or the network was slow");
    case CulpritKind::Machine:
      return machineText(culprit.cause());
  }
  unknownEnumerator();
}

}  // namespace

std::string sourceLineText(const SourcePlace& place) {
  return place.file.empty() ? "" : fmt::format("{}:{}", place.file, place.line);
}

std::string verdictHeadline(const Verdict& verdict) {
  if (!verdict.population)
    return say(
        "verdict.bottleneck",
        "There are no requests. By its share of the critical path, the first of these is the bottleneck:");
  const Population& all = *verdict.population;
  const std::string count = formatCount(all.count + all.failed + all.unfinished);
  std::string subjects = all.spans ? say("verdict.spans", "{} spans `{}`", count, all.name)
                                   : say("verdict.requests", "{} requests", count);
  if (const std::string shortfall = formatShortfall(all.failed, all.unfinished); !shortfall.empty())
    subjects = say("verdict.with_shortfall", "{} ({})", subjects, shortfall);
  return say("verdict.headline",
             "Of {}, p50 is {} and p99 is {}. The slowest 1% took {} on average, because:", subjects,
             formatEstimate(all.p50), formatEstimate(all.p99), formatEstimate(all.tail.total()));
}

std::string culpritText(const Culprit& culprit) {
  const SourcePlace& holder = culprit.holder;
  if (holder.function.empty())
    return wayText(say("verdict.unknown_code", "code that the trace does not name"), culprit);
  // Such a goroutine runs the program's code too, but no stack showed which.
  const bool vague = !holder.ownCode && holder.file.empty();
  return wayText(vague ? say("verdict.goroutine_of", "some code on a goroutine of {}", holder.function)
                       : holder.function,
                 culprit);
}

std::vector<std::string> culpritDetails(const Verdict& verdict, const Culprit& culprit) {
  std::vector<std::string> lines;
  const SourcePlace& holder = culprit.holder;
  if (!holder.file.empty()) {
    lines.push_back(holder.inside.empty() ? say("verdict.at", "at {}", sourceLineText(holder))
                                          : say("verdict.at_inside", "at {}, inside {}",
                                                sourceLineText(holder), holder.inside));
  }
  const SourcePlace& waiter = culprit.waiter;
  bool waitedForOthers =
      culprit.kind == CulpritKind::HeldResource || culprit.kind == CulpritKind::UnknownHolder;
  for (const Culprit& way : culprit.otherWays) {
    waitedForOthers |= way.kind == CulpritKind::HeldResource;
    if (!verdict.population) continue;  // a stage delays those before it and those after it, by the same work
    lines.push_back(say("verdict.other_way", "this includes {:.0f}% in which {}",
                        std::max(100 * way.share, 1.0), wayText(say("verdict.it", "it"), way)));
  }
  const bool elsewhere = waiter.function != culprit.holder.function && waiter.ownCode;
  if (!waiter.function.empty() && (waitedForOthers || elsewhere))
    lines.push_back(waiterText(verdict, waiter));
  if (verdict.population) lines.push_back(partsText(culprit, verdict.inferred));
  return lines;
}

std::span<const Culprit> mainCulprits(const Verdict& verdict) {
  constexpr std::size_t kMost = 5;
  constexpr double kLeastShare = 0.03;
  std::size_t count = std::min<std::size_t>(verdict.culprits.size(), 1);
  while (count < std::min(verdict.culprits.size(), kMost) && verdict.culprits[count].share >= kLeastShare)
    ++count;
  return std::span(verdict.culprits).first(count);
}

std::vector<std::string> verdictNotes(const Verdict& verdict) {
  const HeapFigures& heap = verdict.heap;
  std::vector<std::string> notes;
  if (heap.timeAtLimit > 0) {
    notes.push_back(
        say("verdict.memory_limit",
            "For {}, the memory limit of {} set the heap's goal in place of GOGC. The program used up to {}.",
            formatDuration(heap.timeAtLimit), formatBytes(heap.limit), formatBytes(heap.peakMemory)));
  }
  if (heap.timeCpuLimited > 0) {
    notes.push_back(
        say("verdict.cpu_limiter",
            "For {} of marking, the collector's CPU limiter stopped all assists and let the heap grow.",
            formatDuration(heap.timeCpuLimited)));
  }
  return notes;
}

std::string verdictText(const Verdict& verdict) {
  if (verdict.culprits.empty()) return "";
  std::string out = printable(verdictHeadline(verdict)) + "\n\n";
  for (const Culprit& culprit : mainCulprits(verdict)) {
    out += fmt::format("{:>4.0f}%  {}\n", 100 * culprit.share, printable(culpritText(culprit)));
    for (const std::string& line : culpritDetails(verdict, culprit))
      out += "       " + printable(line) + '\n';
  }
  out += '\n';
  for (const std::string& note : verdictNotes(verdict)) out += note + "\n\n";
  return out;
}

}  // namespace gmpsim
