#include "real/pollers/uring.hpp"

#include <cerrno>
#include <string>
#include <system_error>

#include "real/os.hpp"

namespace gmpsim::real {
namespace {

[[noreturn]] void refuseUring(const std::string& why) { throw UringRefused("cannot use io_uring: " + why); }

std::string reasonForRefusal(int number) {
  const std::string said = "the kernel says \"" + std::generic_category().message(number) + '"';
  if (number == ENOSYS) return said + ", so it has none, or a container's seccomp profile hides it";
  if (number == EPERM || number == EACCES)
    return said + ", as it does under the sysctl kernel.io_uring_disabled or a container's seccomp profile";
  if (number == ENOMEM) return said + ", as it does if too little memory may be locked (ulimit -l)";
  return said;
}

}  // namespace

Uring::Uring() {
  constexpr unsigned kSubmissions = 256;
  constexpr unsigned kCompletions = 16'384;  // any more wait in the kernel, which is slower
  io_uring_params parameters{};
  parameters.flags = IORING_SETUP_CQSIZE;
  parameters.cq_entries = kCompletions;
  const int result = io_uring_queue_init_params(kSubmissions, &ring_, &parameters);
  if (result < 0) refuseUring(reasonForRefusal(-result));
  // To lose no completion, to wait for a socket without a thread, and to take a timeout for a wait.
  constexpr unsigned kNeeded = IORING_FEAT_NODROP | IORING_FEAT_FAST_POLL | IORING_FEAT_EXT_ARG;
  if ((parameters.features & kNeeded) == kNeeded) return;
  io_uring_queue_exit(&ring_);
  refuseUring("it needs Linux 5.11 or later");
}

Uring::~Uring() {
  cancelAll();
  io_uring_queue_exit(&ring_);
}

// Before Linux 6.0 this fails. An operation then still ends with the thread that submitted it.
void Uring::cancelAll() {
  io_uring_sync_cancel_reg all{};
  all.flags = IORING_ASYNC_CANCEL_ANY;
  all.timeout = {-1, -1};
  io_uring_register_sync_cancel(&ring_, &all);
}

io_uring_sqe* Uring::nextEntry() {
  if (io_uring_sq_space_left(&ring_) == 0) submit();
  return io_uring_get_sqe(&ring_);
}

// The kernel may take fewer than it is offered.
void Uring::submit() {
  while (io_uring_sq_ready(&ring_) > 0) {
    const int result = io_uring_submit(&ring_);
    if (result < 0 && result != -EINTR) failSystem("submit to io_uring", -result);
  }
}

}  // namespace gmpsim::real
