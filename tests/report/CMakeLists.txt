gmpsim_suite(report gmpsim_report)
