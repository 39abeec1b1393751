if(GMPSIM_FUZZ)
  # gmpsim_fuzzer(NAME SOURCE LIBRARY...): the program fuzz_NAME, for the function NAMETarget().
  function(gmpsim_fuzzer name source)
    add_executable(fuzz_${name} libfuzzer/main.cpp ${source} ../support/random_scenario.cpp)
    gmpsim_configure(fuzz_${name})
    target_compile_definitions(fuzz_${name} PRIVATE GMPSIM_FUZZ_TARGET=${name}Target
                               GMPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(fuzz_${name} PRIVATE -fsanitize=fuzzer ${ARGN})
  endfunction()
  gmpsim_fuzzer(scenario scenario_target.cpp gmpsim_formats)
endif()
