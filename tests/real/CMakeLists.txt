# Of the simulator it takes only the fake kernel, so that little has to be built for ThreadSanitizer.
gmpsim_suite(real gmpsim_real)
target_sources(test_real PRIVATE ../../sim/kernel_epoll.cpp ../../sim/kernel_record.cpp
                                 ../../sim/kernel_sockets.cpp ../../sim/socket_record.cpp)
