# Writes the man pages and the shells' completions into share/ of the build folder, as they will be installed.
if(CMAKE_CROSSCOMPILING)
  return()  # the program that writes them could not run here
endif()

add_executable(write_usage main.cpp command_usage.cpp completion.cpp man_page.cpp)
gmpsim_configure(write_usage)
set_target_properties(write_usage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(write_usage PRIVATE gmpsim_cli)
if(GMPSIM_UI)
  target_sources(write_usage PRIVATE window_usage.cpp)
  target_link_libraries(write_usage PRIVATE gmpsim_ui_model)
  target_compile_definitions(write_usage PRIVATE GMPSIM_WITH_UI)
endif()

string(TIMESTAMP date "%Y-%m-%d" UTC)  # SOURCE_DATE_EPOCH fixes it, for a reproducible package
add_custom_command(TARGET write_usage POST_BUILD VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/share
                   COMMAND write_usage ${PROJECT_BINARY_DIR}/share ${PROJECT_VERSION} ${date})
