gmpsim_suite(derive gmpsim_report)
