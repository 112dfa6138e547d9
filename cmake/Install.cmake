# The tool, the headers, both libraries, instar.pc and the CMake package.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/instar")
list(JOIN instar_packages " " required_packages)
# libmicrohttpd is under the LGPL and always linked dynamically, so a static host must not be handed
# the libraries behind it.
string(REPLACE " libmicrohttpd" "" private_packages "${required_packages}")
string(JOIN " " private_libraries ${instar_libmicrohttpd_LDFLAGS} -lm)

if(TARGET instar_tool)
  install(TARGETS instar_tool)
endif()
install(TARGETS instar_static instar_shared EXPORT instar
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/instar TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT instar NAMESPACE instar:: FILE instar-targets.cmake DESTINATION "${package_folder}")
configure_file(cmake/instar-config.cmake.in instar-config.cmake @ONLY)
write_basic_package_version_file(instar-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/instar-config.cmake"
              "${PROJECT_BINARY_DIR}/instar-config-version.cmake" DESTINATION "${package_folder}")

# instar.pc holds the prefix, which `cmake --install --prefix` gives only at the last moment.
# Outside /usr it also tells a program where to find the shared library.
string(CONFIGURE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
  string(REPLACE " " "\\ " prefix "${prefix}")
  set(libdir "@CMAKE_INSTALL_LIBDIR@")
  set(includedir "@CMAKE_INSTALL_INCLUDEDIR@")
  cmake_path(ABSOLUTE_PATH libdir BASE_DIRECTORY "\${prefix}")
  cmake_path(ABSOLUTE_PATH includedir BASE_DIRECTORY "\${prefix}")
  set(description "@PROJECT_DESCRIPTION@")
  set(version "@PROJECT_VERSION@")
  set(private_packages "@private_packages@")
  set(private_libraries "@private_libraries@")
  if(NOT prefix STREQUAL "/usr")
    set(run_path " -Wl,-rpath,\${libdir}")
  endif()
  configure_file("@PROJECT_SOURCE_DIR@/cmake/instar.pc.in" "@PROJECT_BINARY_DIR@/instar.pc" @ONLY)
]] write_pkg_config_file @ONLY)
install(CODE "${write_pkg_config_file}")
install(FILES "${PROJECT_BINARY_DIR}/instar.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
