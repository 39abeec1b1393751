gmpsim_suite(activity gmpsim_report)
