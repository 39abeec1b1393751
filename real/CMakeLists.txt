# The runtime's world on Linux, and its recorder. The installed library needs no more than this.
gmpsim_library(gmpsim_linux linux_*.cpp os.cpp tcp.cpp machine.cpp recorder.cpp background_sink.cpp)
target_link_libraries(gmpsim_linux PUBLIC gmpsim_runtime)

add_subdirectory(library)
if(GMPSIM_PROGRAMS)
  # Workloads on that world, and the calibration of the simulator's costs.
  # The library always polls with epoll, so only this needs liburing.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(URING REQUIRED IMPORTED_TARGET GLOBAL liburing>=2.3)
  gmpsim_library(gmpsim_real run.cpp workload_run.cpp peer_*.cpp calibrate*.cpp pollers/*.cpp)
  target_link_libraries(gmpsim_real PUBLIC gmpsim_linux gmpsim_workload PRIVATE PkgConfig::URING)
  add_subdirectory(examples)
endif()
