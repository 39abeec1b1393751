#include "report/status_text.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"

namespace gmpsim {
namespace {

std::string progressSoFar(std::string_view doing, double seconds, double done) {
  constexpr double kSecondsBeforeEstimate = 2;
  if (done < 0) return say("progress.elapsed", "{} for {:.0f} s", doing, seconds);
  if (done == 0 || seconds < kSecondsBeforeEstimate)
    return say("progress.share", "{} {:.0f}%", doing, done * 100);
  return say("progress.time_left", "{} {:.0f}%, about {:.0f} s left", doing, done * 100,
             seconds * (1 - done) / done);
}

}  // namespace

std::string progressText(std::string_view doing, double seconds, double done, bool stopping) {
  const std::string text = progressSoFar(doing, seconds, done);
  return stopping ? say("progress.stopping", "{}, stopping", text) : text;
}

std::string warningText(std::string_view warning) { return say("status.warning", "warning: {}", warning); }

std::string actualMachineText(std::uint32_t cpus, double quota) {
  const std::string size =
      quota > 0 ? say("noun.cpus_with_quota", "{}, a quota of {:g}", counted::cpus(cpus), quota)
                : counted::cpus(cpus);
  return say("status.actual_machine",
             "running on the actual machine ({}); `machine` and `expect` do not apply", size);
}

std::string convertedText(std::int64_t events, std::string_view path, std::string_view format) {
  return say("status.converted", "wrote {} events to {} as {}", formatCount(events), outputName(path),
             format);
}

std::string noEventMatchesText() { return say("status.no_event_matches", "no event matches"); }

}  // namespace gmpsim
