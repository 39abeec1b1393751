// Noun phrases and lists that several reports use as the values of their messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/trace/trace.hpp"

namespace gmpsim {

// "a, b, c".
std::string listText(const std::vector<std::string>& items);
// A file that has been written, made printable. "-" is "standard output".
std::string outputName(std::string_view path);

// "note: TEXT", made printable.
std::string noteText(std::string_view note);

// A trace's notes, led by one that says what it holds if it is a cut.
std::vector<std::string> notesWithCut(std::vector<std::string> notes, TimeRange range);

// "1 goroutine", "1,200 goroutines".
namespace counted {
// The number alone.
std::string number(std::uint64_t count);
std::string bytes(std::uint64_t count);
std::string cpus(std::uint64_t count);
std::string goroutines(std::uint64_t count);
std::string idlePs(std::uint64_t count);
std::string spinningMs(std::uint64_t count);
std::string networkWaiters(std::uint64_t count);
std::string dedicatedWorkers(std::uint64_t count);
std::string values(std::uint64_t count);
std::string schedules(std::uint64_t count);
std::string choicePoints(std::uint64_t count);
std::string switches(std::uint64_t count);
std::string preemptions(std::uint64_t count);
}  // namespace counted

}  // namespace gmpsim
