gmpsim_suite(scenarios gmpsim_report)
