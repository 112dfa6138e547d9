# Each tests/MODULE/NAME_test.c is the program MODULE_NAME_test. The other C files under tests/ are
# helpers that any test may use.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Threads REQUIRED)
set(test_seconds 300)

instar_glob(helpers tests/*.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$|^tests/install/")
add_library(test_support STATIC ${helpers})
target_include_directories(test_support PUBLIC tests)
target_compile_definitions(test_support PUBLIC _XOPEN_SOURCE=700
                           "SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(test_support PUBLIC instar_internal PkgConfig::CMOCKA Threads::Threads)
if(TARGET instar_tool)
  target_compile_definitions(test_support PUBLIC "INSTAR_TOOL=\"$<TARGET_FILE:instar_tool>\"")
  add_dependencies(test_support instar_tool)
endif()

instar_glob(tests tests/*_test.c)
foreach(test IN LISTS tests)
  string(REGEX REPLACE "^tests/(.*)\\.c$" "\\1" name "${test}")
  string(REPLACE "/" "_" name "${name}")
  add_executable(${name} "${test}")
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${test_seconds})
endforeach()

# A host that is built without the sanitizers cannot link a library that is built with them.
if(INSTAR_INSTALL AND NOT INSTAR_SANITIZE)
  foreach(name install package)
    add_test(NAME ${name}_test
             COMMAND "${PROJECT_SOURCE_DIR}/tests/install/${name}_test.sh" "${PROJECT_BINARY_DIR}")
    # Both write instar.pc in the build folder.
    set_tests_properties(${name}_test PROPERTIES TIMEOUT ${test_seconds} RESOURCE_LOCK install)
  endforeach()
endif()

# The sanitizers add variables of their own.
if(NOT INSTAR_SANITIZE)
  add_test(NAME hardening_globals_test
           COMMAND "${PROJECT_SOURCE_DIR}/tests/hardening/globals_test.sh" $<TARGET_FILE:instar_static>)
endif()

# Skipped until `make lint` has installed lua-language-server.
if(TARGET instar_tool)
  add_test(NAME language_server_test
           COMMAND "${PROJECT_SOURCE_DIR}/tests/cli/editors/language_server_test.sh"
                   $<TARGET_FILE:instar_tool>)
  set_tests_properties(language_server_test PROPERTIES TIMEOUT ${test_seconds} SKIP_RETURN_CODE 77)
endif()

# Each tests/FOLDER/NAME.test.js drives the tool from Node. Two folders use every module, and one
# builds a host.
instar_glob(node_tests tests/*.test.js)
if(INSTAR_SANITIZE OR NOT (INSTAR_NET AND INSTAR_INSPECTOR AND INSTAR_MCP))
  list(FILTER node_tests EXCLUDE REGEX "^tests/(docs|compatibility)/")
endif()
foreach(test IN LISTS node_tests)
  string(REGEX REPLACE "^tests/(.*)/(.*)\\.test\\.js$" "\\1_\\2_test" name "${test}")
  add_test(NAME ${name} COMMAND node --test "${test}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT
                       "INSTAR_TOOL=$<TARGET_FILE:instar_tool>;SOURCE_ROOT=${PROJECT_SOURCE_DIR}")
  if(test MATCHES "^tests/web/")
    set_tests_properties(${name} PROPERTIES PROCESSORS 2)
  endif()
endforeach()

# The manual's example, built as a host builds it.
add_executable(embedding_example examples/embedding/main.c)
target_link_libraries(embedding_example PRIVATE instar::instar)
add_test(NAME embedding_example COMMAND embedding_example)
set_tests_properties(embedding_example PROPERTIES FAIL_REGULAR_EXPRESSION "error: "
                     PASS_REGULAR_EXPRESSION "tick 60: x = 3\\.0\ntick 0: x = 0\\.0")

add_executable(health_example examples/health/health.c)
target_link_libraries(health_example PRIVATE instar::instar)
add_test(NAME health_example COMMAND health_example)
if(TARGET instar_tool)
  add_test(NAME health_script_example COMMAND instar_tool exec tests/health_test.luau --project .
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/examples/health")
endif()

find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)
instar_glob(physics_sources examples/physics/*.c)
add_executable(physics_example ${physics_sources})
target_link_libraries(physics_example PRIVATE instar::instar "${CHIPMUNK_LIBRARY}" m)
add_test(NAME physics_example COMMAND physics_example)
set_tests_properties(physics_example PROPERTIES FAIL_REGULAR_EXPRESSION "error: |Sanitizer"
                     PASS_REGULAR_EXPRESSION "from 7\\.[45] to [01]\\.[0-9], and the replay is the same\n.*differs")

# It is a project of its own, as a host's would be.
if(INSTAR_INSPECTOR AND EXISTS "${PROJECT_SOURCE_DIR}/examples/sdl-host/CMakeLists.txt")
  add_subdirectory(examples/sdl-host)
endif()
