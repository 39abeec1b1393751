find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gmpsim ${sources})
gmpsim_configure(gmpsim)
target_link_libraries(gmpsim PRIVATE gmpsim_report gmpsim_real CLI11::CLI11)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_DEFINITIONS GMPSIM_VERSION="${PROJECT_VERSION}"
                            SKIP_UNITY_BUILD_INCLUSION ON)
