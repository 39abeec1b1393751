// The window's words for what goes into and comes out of a socket.
#pragma once

#include <string>

#include "ui/model/kernel_state.hpp"

namespace gmpsim::ui {

// "SYN", "64 B".
std::string packetLabel(const sim::Packet& packet);
std::string packetTip(const sim::Packet& packet);
// "EAGAIN", "fd6". Empty for a call that gives nothing worth showing.
std::string callResultText(const ev::GSysret& result);

}  // namespace gmpsim::ui
