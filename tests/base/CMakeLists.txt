gmpsim_suite(base gmpsim_report)
