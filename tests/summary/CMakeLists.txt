gmpsim_suite(summary gmpsim_report)
