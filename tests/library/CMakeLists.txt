add_executable(library-soak soak/main.cpp)
gmpsim_configure(library-soak)
target_link_libraries(library-soak PRIVATE gmpsim::gmpsim)

gmpsim_suite(library gmpsim::gmpsim gmpsim_analysis)
add_dependencies(test_library library-soak example-echo example-hello)
