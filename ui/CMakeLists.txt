# The model and the views need no window, and are tested without one.
gmpsim_library(gmpsim_ui_model model/*.cpp view/*.cpp)
target_link_libraries(gmpsim_ui_model PUBLIC gmpsim_report)
# By itself, so that the fuzz targets can link a platform of their own in its place.
set_source_files_properties(model/platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(model/disk.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS GMPSIM_SCENARIO_SOURCE="${PROJECT_SOURCE_DIR}/scenarios")

find_package(PkgConfig REQUIRED)
pkg_check_modules(WINDOW_LIBRARIES QUIET IMPORTED_TARGET sdl2 gl fontconfig stb)
# Dear ImGui has no build system of its own, so each distribution describes it differently, or not at all.
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_path(IMGUI_BACKENDS_DIR imgui_impl_opengl3.h HINTS ${IMGUI_INCLUDE_DIR} PATH_SUFFIXES backends)
find_library(IMGUI_LIBRARY imgui)
find_package(GIF 5.1 QUIET)
if(NOT WINDOW_LIBRARIES_FOUND OR NOT GIF_FOUND OR NOT IMGUI_INCLUDE_DIR OR NOT IMGUI_BACKENDS_DIR OR NOT IMGUI_LIBRARY)
  message(FATAL_ERROR "gmpsim-ui needs SDL2, OpenGL, fontconfig, stb, giflib and Dear ImGui 1.86 to 1.92 "
          "(on Debian: libsdl2-dev libgl-dev libfontconfig-dev libstb-dev libgif-dev libimgui-dev). "
          "To build only the command line, configure with -DGMPSIM_UI=OFF.")
endif()

gmpsim_library(gmpsim_ui_window window/*.cpp panels/*.cpp)
target_compile_definitions(gmpsim_ui_window PRIVATE GL_GLEXT_PROTOTYPES)
# It touches every pixel of every frame, so without this a debugging build would crawl.
set_source_files_properties(window/raster.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)
target_include_directories(gmpsim_ui_window SYSTEM PUBLIC ${IMGUI_INCLUDE_DIR} ${IMGUI_BACKENDS_DIR})
target_link_libraries(gmpsim_ui_window PUBLIC gmpsim_ui_model ${IMGUI_LIBRARY} PkgConfig::WINDOW_LIBRARIES
                      GIF::GIF ${CMAKE_DL_LIBS})

add_executable(gmpsim-ui main.cpp)
gmpsim_configure(gmpsim-ui)
target_link_libraries(gmpsim-ui PRIVATE gmpsim_ui_window)
target_compile_definitions(gmpsim-ui PRIVATE GMPSIM_VERSION="${PROJECT_VERSION}")
