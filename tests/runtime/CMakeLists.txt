gmpsim_suite(runtime gmpsim_report)
