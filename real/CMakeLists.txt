# The runtime's world on Linux, and its recorder. The installed library needs no more than this.
gmpsim_library(gmpsim_linux linux_*.cpp os.cpp tcp.cpp machine.cpp recorder.cpp background_sink.cpp)
target_link_libraries(gmpsim_linux PUBLIC gmpsim_runtime)

add_subdirectory(library)
if(GMPSIM_PROGRAMS)
  # Workloads on that world, and the calibration of the simulator's costs.
  gmpsim_library(gmpsim_real run.cpp workload_run.cpp peer_*.cpp calibrate*.cpp)
  target_link_libraries(gmpsim_real PUBLIC gmpsim_linux gmpsim_workload)
  add_subdirectory(examples)
endif()
