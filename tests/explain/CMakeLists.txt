gmpsim_suite(explain gmpsim_sim)
add_dependencies(test_explain gmpsim)
