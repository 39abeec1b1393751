gmpsim_suite(requests gmpsim_report)
add_dependencies(test_requests gmpsim)
