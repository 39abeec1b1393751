# The programs that the library's parts of the benchmark run.
foreach(source bare_echo echo_load switches)
  string(REPLACE _ - name bench-${source})
  add_executable(${name} library/${source}.cpp)
  gmpsim_configure(${name})
  target_link_libraries(${name} PRIVATE gmpsim::gmpsim)
endforeach()

add_executable(bench-pollers pollers/main.cpp)
gmpsim_configure(bench-pollers)
target_link_libraries(bench-pollers PRIVATE gmpsim_real gmpsim_report)
