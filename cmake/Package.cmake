# `cpack` makes a Debian package, and `cpack --config CPackSourceConfig.cmake` a source archive.

set(CPACK_PACKAGE_CONTACT "The Instar project")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_DESCRIPTION
    "Declare a component once, in C or in Luau, and get storage, script access, scene files,
hot reload, rollback, replication, an inspector and MCP tools.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# instar.pc and the CMake package ask pkg-config for every dependency.
set(needed ${instar_packages})
list(TRANSFORM needed REPLACE "^luajit$" "luajit-5.1")
list(TRANSFORM needed REPLACE "^(lib)?(.+)$" "lib\\2-dev")
list(JOIN needed ", " needed)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pkg-config, ${needed}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageOptions.cmake")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "instar-${PROJECT_VERSION}")
string(REGEX REPLACE "[][+.*?()^$|\\]" "\\\\\\0" source_root "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${source_root}/(\\.git|\\.cache|build|build-[^/]*|node_modules|compile_commands\\.json)(/|$)")

include(CPack)
