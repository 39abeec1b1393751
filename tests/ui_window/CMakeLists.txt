if(TARGET gmpsim-ui)
  gmpsim_suite(ui_window gmpsim_formats)
  add_dependencies(test_ui_window gmpsim-ui gmpsim)
endif()
