if(TARGET gmpsim-ui)
  gmpsim_suite(ui_window gmpsim_ui_window)
  add_dependencies(test_ui_window gmpsim-ui gmpsim)
  # The OpenGL driver, fontconfig and D-Bus keep memory until the process ends.
  set_tests_properties(ui_window PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
