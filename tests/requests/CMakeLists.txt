gmpsim_suite(requests gmpsim_report)
