gmpsim_suite(code gmpsim_report)
