gmpsim_suite(tools gmpsim_formats)
