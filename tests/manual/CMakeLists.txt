if(NOT TARGET write_usage)
  return()
endif()

gmpsim_suite(manual gmpsim_cli)
add_dependencies(test_manual gmpsim write_usage)
if(GMPSIM_UI)
  add_dependencies(test_manual gmpsim-ui)
endif()
# The manual's examples would take minutes in a slow build, so there they are only parsed.
if(NOT GMPSIM_SANITIZE)
  set(fast $<CONFIG:Release,RelWithDebInfo>)
endif()
target_compile_definitions(test_manual PRIVATE GMPSIM_WITH_UI=$<BOOL:${GMPSIM_UI}>
                           GMPSIM_FAST=$<BOOL:${fast}>)
