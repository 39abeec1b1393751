find_package(Boost REQUIRED COMPONENTS context)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
gmpsim_library(gmpsim_sim ${sources})
target_link_libraries(gmpsim_sim PUBLIC gmpsim_workload PRIVATE Boost::context)
