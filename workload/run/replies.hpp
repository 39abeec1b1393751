// Matches replies with requests on a connection whose sizes the loader could not settle
// (workload/scenario/replies.hpp).
//
// A real protocol would put lengths in its bytes. A scenario's bytes have no content, so the goroutines that
// serve the connection tell its client, beside the socket, how much they have read and written. Each report
// is made before the write that it describes, so a client never holds bytes that have not been reported.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "workload/peer_model.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::rt {

// A client's view of one visit. Its replies are taken in order; "the request" is the oldest without one.
class ReplyMatcher {
 public:
  // The goroutine of an earlier visit may still be reporting, and has to be ignored.
  [[nodiscard]] bool concernsThisVisit(const ServerReport& report) const {
    return report.kind == ServerReport::Kind::Accepted || report.visit == visit_;
  }
  void take(const ServerReport& report, Framing framing);

  // With Framing::Reported: the size of the request's reply, once the server has ended it.
  [[nodiscard]] std::optional<std::int64_t> replySize() const;
  // What the server has written beyond the replies that have been taken.
  [[nodiscard]] std::int64_t bytesOnTheirWay() const { return written_ - replyBegin_; }

  // Each gives what is wrong with the request's reply, or nothing.
  // It has come whole.
  [[nodiscard]] std::string checkWhole(std::int64_t send, std::int64_t receive) const;
  // The server has turned to the next request.
  [[nodiscard]] std::string checkAbandoned(std::int64_t send, std::int64_t receive) const;

  // A server that writes after a failed read, as in answering a timeout, has made no mistake in its sizes.
  [[nodiscard]] bool readFailed() const { return readFailed_; }

  // Moves past that many bytes in each direction.
  void advance(std::int64_t sent, std::int64_t received);

 private:
  static constexpr std::uint32_t kNotAccepted = ~std::uint32_t{0};

  struct ReplyEnd {
    std::int64_t read = 0;
    std::int64_t written = 0;
  };

  std::uint32_t visit_ = kNotAccepted;
  bool alone_ = false;
  bool readFailed_ = false;
  std::int64_t read_ = 0;  // as last reported
  std::int64_t written_ = 0;
  std::int64_t requestBegin_ = 0;  // the request's place in each stream
  std::int64_t replyBegin_ = 0;
  std::vector<ReplyEnd> ends_;  // a queue from firstEnd_ on; a deque would cost each connection 600 bytes
  std::size_t firstEnd_ = 0;
};

}  // namespace gmpsim::rt
