gmpsim_suite(state gmpsim_report)
