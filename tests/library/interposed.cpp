#include "tests/library/interposed.hpp"

#include <netdb.h>

#include <cerrno>
#include <cstring>

namespace gmpsim::test {
namespace {

const Interposed* inForce = nullptr;

int failWith(int number) {
  errno = number;
  return -1;
}

}  // namespace

Interposed::Interposed() { inForce = this; }
Interposed::~Interposed() { inForce = nullptr; }

int realSocket(int, int, int) asm("__real_socket");
int realConnect(int, const sockaddr*, socklen_t) asm("__real_connect");
ssize_t realRecv(int, void*, std::size_t, int) asm("__real_recv");
int realGetaddrinfo(const char*, const char*, const addrinfo*, addrinfo**) asm("__real_getaddrinfo");

int wrappedSocket(int family, int type, int protocol) asm("__wrap_socket");
int wrappedConnect(int fd, const sockaddr* address, socklen_t size) asm("__wrap_connect");
ssize_t wrappedRecv(int fd, void* buffer, std::size_t size, int flags) asm("__wrap_recv");
int wrappedGetaddrinfo(const char* host, const char* port, const addrinfo* hints,
                       addrinfo** list) asm("__wrap_getaddrinfo");

int wrappedSocket(int family, int type, int protocol) {
  const int number = inForce != nullptr && inForce->beforeSocket ? inForce->beforeSocket(family) : 0;
  return number != 0 ? failWith(number) : realSocket(family, type, protocol);
}

int wrappedConnect(int fd, const sockaddr* address, socklen_t size) {
  const int number =
      inForce != nullptr && inForce->beforeConnect ? inForce->beforeConnect(fd, *address, size) : 0;
  return number != 0 ? failWith(number) : realConnect(fd, address, size);
}

ssize_t wrappedRecv(int fd, void* buffer, std::size_t size, int flags) {
  const ssize_t result = realRecv(fd, buffer, size, flags);
  const int number = errno;
  if (inForce != nullptr && inForce->afterRead) inForce->afterRead(result >= 0 ? result : -number);
  errno = number;
  return result;
}

int wrappedGetaddrinfo(const char* host, const char* port, const addrinfo* hints, addrinfo** list) {
  if (inForce == nullptr || !inForce->lookUp || (hints->ai_flags & AI_NUMERICHOST) != 0)
    return realGetaddrinfo(host, port, hints, list);
  addrinfo** last = list;
  for (const real::tcp::SocketAddress& address : inForce->lookUp()) {
    // The C library makes each entry, so that freeaddrinfo can free it.
    const int status =
        realGetaddrinfo(address.any.sa_family == AF_INET ? "127.0.0.1" : "::1", port, hints, last);
    if (status != 0) return status;
    std::memcpy((*last)->ai_addr, &address, (*last)->ai_addrlen);
    last = &(*last)->ai_next;
  }
  return last != list ? 0 : EAI_NONAME;
}

}  // namespace gmpsim::test
