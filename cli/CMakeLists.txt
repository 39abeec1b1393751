find_package(CLI11 REQUIRED)

# The commands are a library, because the man pages and the test of the manual read their definitions too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(gmpsim_cli STATIC ${sources})
gmpsim_configure(gmpsim_cli)
target_link_libraries(gmpsim_cli PUBLIC gmpsim_report gmpsim_real PRIVATE CLI11::CLI11)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_DEFINITIONS GMPSIM_VERSION="${PROJECT_VERSION}"
                            SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(gmpsim main.cpp)
gmpsim_configure(gmpsim)
target_link_libraries(gmpsim PRIVATE gmpsim_cli)
