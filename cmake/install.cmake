# What `cmake --install` and the .deb hold. Nothing in it names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The library. Its public headers include a few of core/, which stay out of the way in internal/.
set(internal ${CMAKE_INSTALL_INCLUDEDIR}/gmpsim/internal)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/gmpsim)
set_target_properties(gmpsim_library PROPERTIES EXPORT_NAME gmpsim)
install(TARGETS gmpsim_library gmpsim_linux gmpsim_runtime gmpsim_formats EXPORT gmpsim
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${internal})
install(DIRECTORY real/library/include/gmpsim TYPE INCLUDE)
install(DIRECTORY core DESTINATION ${internal} FILES_MATCHING PATTERN *.hpp)
install(EXPORT gmpsim NAMESPACE gmpsim:: FILE gmpsimTargets.cmake DESTINATION ${package})
write_basic_package_version_file(gmpsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/gmpsimConfig.cmake ${PROJECT_BINARY_DIR}/gmpsimConfigVersion.cmake DESTINATION ${package})
install(FILES LICENSE TYPE DOC RENAME copyright)

if(GMPSIM_PROGRAMS)
  install(TARGETS gmpsim)
  # gmpsim-ui looks in ../share/gmpsim from its own folder.
  install(DIRECTORY locales scenarios schema DESTINATION share/gmpsim)
  install(DIRECTORY docs/ TYPE DOC)
endif()
if(TARGET write_usage)
  set(usage ${PROJECT_BINARY_DIR}/share)
  install(DIRECTORY ${usage}/man/ TYPE MAN)
  install(DIRECTORY ${usage}/bash-completion ${usage}/fish ${usage}/zsh TYPE DATA)
  # Under /usr, Debian's zsh looks here and not in site-functions.
  install(DIRECTORY ${usage}/zsh/site-functions/ DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()
if(TARGET gmpsim-ui)
  install(TARGETS gmpsim-ui)
  install(FILES packaging/gmpsim.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES packaging/gmpsim.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gmpsim authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The command line gmpsim, the window gmpsim-ui, their scenarios,\nand the runtime as a C++20 library.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What SDL2 loads while it runs, and the fonts; then what a program needs to build against the library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libegl1, libgl1-mesa-dri, fonts-inter | fonts-dejavu-core, fonts-wqy-microhei | fonts-noto-cjk")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libxxhash-dev, libzstd-dev, pkg-config")
include(CPack)
