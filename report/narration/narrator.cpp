#include "report/narration/narrator.hpp"

namespace gmpsim::narration {

std::string gName(GId g) {
  return g == kNoG ? say("noun.some_goroutine", "a goroutine") : fmt::format("G{}", g);
}
std::string mName(MId m) { return m == kNoM ? say("noun.some_thread", "a thread") : fmt::format("M{}", m); }
std::string pName(PId p) { return p == kNoP ? say("noun.some_p", "a P") : fmt::format("P{}", p); }
std::string fdName(Fd fd) {
  return fd == kNoFd ? say("noun.some_socket", "a socket") : fmt::format("fd{}", fd);
}

std::string errorText(IoError error) {
  switch (error) {
    case IoError::None:
      return say("io_error.none", "no error");
    case IoError::Again:
      return say("io_error.again", "EAGAIN");
    case IoError::Eof:
      return say("io_error.eof", "end of file");
    case IoError::Reset:
      return say("io_error.reset", "ECONNRESET");
    case IoError::BrokenPipe:
      return say("io_error.broken_pipe", "EPIPE");
    case IoError::Refused:
      return say("io_error.refused", "ECONNREFUSED");
    case IoError::Deadline:
      return say("io_error.deadline", "deadline exceeded");
    case IoError::Closed:
      return say("io_error.closed", "use of a closed connection");
    case IoError::Interrupted:
      return say("io_error.interrupted", "EINTR");
    case IoError::Aborted:
      return say("io_error.aborted", "ECONNABORTED");
    case IoError::InProgress:
      return say("io_error.in_progress", "EINPROGRESS");
    case IoError::NoDescriptors:
      return say("io_error.no_descriptors", "EMFILE");
    case IoError::AddressInUse:
      return say("io_error.address_in_use", "EADDRINUSE");
    case IoError::Other:
      return say("io_error.other", "an unknown error");
    case IoError::Unsolicited:
      return say("io_error.unsolicited", "a reply that came before the server read the request");
    case IoError::Timeout:
      return say("io_error.timeout", "a timeout");
    case IoError::ChannelClosed:
      return say("io_error.channel_closed", "a closed channel");
    case IoError::ChannelFull:
      return say("io_error.channel_full", "a full channel");
    case IoError::Cancelled:
      return say("io_error.cancelled", "a cancellation");
    case IoError::FdSetFull:
      return say("io_error.fd_set_full", "an fd that is too high for select");
  }
  unknownEnumerator();
}

}  // namespace gmpsim::narration
