// The syntax of Chrome's trace event format: tracks, slices, arrows and counters, written as they come.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/output_file.hpp"
#include "core/base/time.hpp"

namespace gmpsim {

// The format knows processes and threads; these are the processes, in the order in which they are shown.
enum class ChromeGroup : std::uint8_t { Runtime = 1, Ps, Ms, Gs, Clients };

struct ChromeTrack {
  ChromeGroup group = ChromeGroup::Runtime;
  std::uint32_t id = 0;
};

// Every `name` is the inside of a JSON string, and every `args` the inside of an object.
class ChromeJson {
 public:
  explicit ChromeJson(OutputFile& out);

  void nameGroup(ChromeGroup group, std::string_view name);
  void nameTrack(ChromeTrack track, std::string_view name);
  // `colour` is one of chrome://tracing's reserved names, or empty.
  void slice(ChromeTrack track, Time begin, Time end, std::string_view name, std::string_view colour,
             std::string_view args);
  void instant(ChromeTrack track, Time at, std::string_view name, std::string_view args);
  // One end of a range that may overlap others; the viewer finds them rows. Both ends have the same `id`.
  // It is local to the track's group: Perfetto would file a global one apart, among its legacy events.
  void overlapping(ChromeTrack track, std::uint64_t id, Time at, bool begins, std::string_view name,
                   std::string_view args = "");
  // From the slice round `begin` to the slice that starts at `end`, which must have been written.
  void arrow(ChromeTrack from, Time begin, ChromeTrack to, Time end, std::string_view name);
  void counter(Time at, std::string_view name, std::string_view args);
  void finish(std::string_view metadata);

 private:
  void open(char phase, ChromeTrack track, std::string_view name);
  void openAt(char phase, ChromeTrack track, std::string_view name, Time at);
  void close(std::string_view args);
  void number(std::uint64_t value);
  void microseconds(Time time);

  OutputFile& out_;
  std::string text_;
  bool first_ = true;
  std::uint64_t arrows_ = 0;
};

}  // namespace gmpsim
