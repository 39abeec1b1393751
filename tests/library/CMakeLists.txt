# The first sample of the manual, as it is printed there but on a port that the kernel chooses.
set(manual ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
string(REGEX MATCH "```cpp\n([^`]*)```" fenced "${text}")
string(REPLACE ":7000" ":0" sample "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT sample.cpp CONTENT "${sample}" @ONLY)

add_executable(library-sample ${CMAKE_CURRENT_BINARY_DIR}/sample.cpp)
add_executable(library-soak soak/main.cpp)
foreach(program library-sample library-soak)
  gmpsim_configure(${program})
  target_link_libraries(${program} PRIVATE gmpsim::gmpsim)
endforeach()

gmpsim_suite(library gmpsim::gmpsim gmpsim_report)
# For interposed.cpp.
target_link_options(test_library PRIVATE LINKER:--wrap=socket,--wrap=connect,--wrap=recv,--wrap=getaddrinfo)
add_dependencies(test_library library-sample library-soak example-echo example-hello)
