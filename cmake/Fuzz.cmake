# Each fuzz/NAME_fuzz.c is the program NAME_fuzz: with libFuzzer, or else as a test that replays
# the files in fuzz/seeds/NAME.

instar_glob(fuzz_targets fuzz/*_fuzz.c)
add_custom_target(fuzzers)
foreach(source IN LISTS fuzz_targets)
  string(REGEX REPLACE "^fuzz/(.*)_fuzz\\.c$" "\\1" name "${source}")
  add_executable(${name}_fuzz "${source}")
  target_link_libraries(${name}_fuzz PRIVATE instar_internal)
  add_dependencies(fuzzers ${name}_fuzz)
  if(INSTAR_FUZZ)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name}_fuzz PRIVATE fuzz/replay.c)
    add_test(NAME ${name}_fuzz COMMAND ${name}_fuzz "${PROJECT_SOURCE_DIR}/fuzz/seeds/${name}")
    set_tests_properties(${name}_fuzz PROPERTIES TIMEOUT ${test_seconds})
  endif()
endforeach()
