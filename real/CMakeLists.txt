gmpsim_library(gmpsim_real *.cpp)
target_link_libraries(gmpsim_real PUBLIC gmpsim_workload)

add_subdirectory(library)
if(GMPSIM_PROGRAMS)
  add_subdirectory(examples)
endif()
