file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
gmpsim_library(gmpsim_study ${sources})
target_link_libraries(gmpsim_study PUBLIC gmpsim_sim gmpsim_analysis)
