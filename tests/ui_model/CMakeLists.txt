if(TARGET gmpsim_ui_model)
  gmpsim_suite(ui_model gmpsim_ui_model)
endif()
