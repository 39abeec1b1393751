gmpsim_suite(validate gmpsim_sim)
add_dependencies(test_validate gmpsim)
