gmpsim_suite(pollers gmpsim_report)
