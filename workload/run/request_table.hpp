// The clients' requests that have not ended, and the lists in which they wait.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/random.hpp"
#include "workload/peer_model.hpp"

namespace gmpsim::rt {

using RequestId = std::uint32_t;
inline constexpr RequestId kNoRequest = ~RequestId{0};

struct Request {
  Time start = 0;
  std::uint32_t owner = 0;  // its group
  PeerId peer = kAtClient;
  std::uint32_t send = 0;
  std::uint32_t receive = 0;
  Duration wayIn = 0;
  Duration wayBack = 0;
  Random backoffs{};
  std::uint32_t retries = 0;  // so far
  bool waiting = false;       // at the client, as the trace has been told

  // Of the attempt in hand.
  bool sent = false;       // in whole or in part
  bool lost = false;       // with its connection, so that no answer is on its way
  bool abandoned = false;  // it has timed out, and its reply will be discarded
  IoError error = IoError::None;
  Time deliverAt = 0;  // when it has crossed the network
  Time timeoutAt = kForever;
  std::int64_t replyEnd = 0;  // with streams: among the bytes that the server has written

  RequestId previous = kNoRequest;
  RequestId next = kNoRequest;

  // Forgets the attempt in hand. Until the next one, the request waits at the client.
  void resetForRetry() {
    *this = {start, owner, peer, send, receive, wayIn, wayBack, backoffs, retries + 1, true};
  }
};

struct RequestList {
  RequestId oldest = kNoRequest;
  RequestId newest = kNoRequest;
};

// References last until the next add().
class RequestTable {
 public:
  Request& operator[](RequestId id) { return requests_[id]; }
  [[nodiscard]] std::int64_t size() const { return std::ssize(requests_) - std::ssize(free_); }

  RequestId add(const Request& request) {
    if (free_.empty()) {
      requests_.push_back(request);
      return static_cast<RequestId>(requests_.size() - 1);
    }
    const RequestId id = free_.back();
    free_.pop_back();
    requests_[id] = request;
    return id;
  }
  void remove(RequestId id) {
    requests_[id].timeoutAt = kForever;
    free_.push_back(id);
  }

  void append(RequestList& list, RequestId id) { insert(list, id, kNoRequest); }
  void insert(RequestList& list, RequestId id, RequestId before) {
    RequestId& previous = linkBackFrom(list, before);
    requests_[id].previous = previous;
    requests_[id].next = before;
    linkOnFrom(list, previous) = id;
    previous = id;
  }
  void unlink(RequestList& list, RequestId id) {
    const Request& request = requests_[id];
    linkOnFrom(list, request.previous) = request.next;
    linkBackFrom(list, request.next) = request.previous;
  }

 private:
  RequestId& linkOnFrom(RequestList& list, RequestId id) {
    return id == kNoRequest ? list.oldest : requests_[id].next;
  }
  RequestId& linkBackFrom(RequestList& list, RequestId id) {
    return id == kNoRequest ? list.newest : requests_[id].previous;
  }

  std::vector<Request> requests_;
  std::vector<RequestId> free_;
};

}  // namespace gmpsim::rt
