// The single lines by which a command says what it is doing, or has done. None ends in a line end.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gmpsim {

// "simulating 42%, about 3 s left". `done` is from 0 to 1, or negative if it is not known.
std::string progressText(std::string_view doing, double seconds, double done, bool stopping);
std::string warningText(std::string_view warning);
// `quota` is in CPUs, or 0 if there is none.
std::string actualMachineText(std::uint32_t cpus, double quota);
std::string convertedText(std::int64_t events, std::string_view path, std::string_view format);
std::string noEventMatchesText();

}  // namespace gmpsim
