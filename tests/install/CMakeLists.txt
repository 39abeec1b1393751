# An instrumented library cannot be linked into an ordinary program, and is not what users install.
if(GMPSIM_SANITIZE)
  return()
endif()

foreach(way prefix deb fetch-content)
  add_test(NAME install-${way}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(install-${way} PROPERTIES
                       ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};WITH_UI=$<BOOL:${GMPSIM_UI}>")
endforeach()
