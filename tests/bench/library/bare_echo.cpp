// The least that an echo server on edge-triggered epoll does: one thread, one buffer, reading until EAGAIN.
// It suits only clients that wait for each small reply.
#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "real/os.hpp"
#include "real/tcp.hpp"

int main() {
  namespace tcp = gmpsim::real::tcp;
  gmpsim::real::raiseDescriptorLimit();
  const gmpsim::real::Epoll epoll;
  const sockaddr_in address = tcp::ipv4(INADDR_LOOPBACK, 0);
  const auto listener = static_cast<int>(tcp::listen(&address).value);
  epoll.add(listener, EPOLLIN, listener);
  std::printf("listening on 127.0.0.1:%d\n", tcp::localPort(listener));
  std::fflush(stdout);

  std::array<epoll_event, 128> events{};
  std::array<char, 512> buffer{};
  for (;;) {
    const int count = epoll_wait(epoll.fd(), events.data(), events.size(), -1);
    for (int i = 0; i < count; ++i) {
      const int fd = static_cast<int>(events[i].data.u64);
      if (fd == listener) {
        const int accepted = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK);
        if (accepted >= 0) epoll.add(accepted, EPOLLIN | EPOLLET, accepted);
        continue;
      }
      ssize_t size = 0;
      while ((size = recv(fd, buffer.data(), buffer.size(), 0)) > 0)
        send(fd, buffer.data(), size, MSG_NOSIGNAL);
      if (size == 0 || errno != EAGAIN) close(fd);
    }
  }
}
