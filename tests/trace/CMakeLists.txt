gmpsim_suite(trace gmpsim_report)
