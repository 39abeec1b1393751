gmpsim_library(gmpsim_library *.cpp)
add_library(gmpsim::gmpsim ALIAS gmpsim_library)
# The public headers also need core/base/error.hpp, core/sched/task.hpp and core/sync/channel_op.hpp.
target_include_directories(gmpsim_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(gmpsim_library PUBLIC gmpsim_linux)
