# bench/*.c is the program instar_bench, which calls bench_NAME for each bench/NAME_bench.c.
# A bench/*.cpp holds EnTT's side of a comparison.
# Lua 5.4 cannot be linked beside LuaJIT, so each bench/peers/NAME.c is a program of its own.

enable_language(CXX)
find_path(ENTT_INCLUDE_DIR entt/entt.hpp HINTS "${PROJECT_SOURCE_DIR}/build/tools/entt/include"
          REQUIRED)

instar_glob(bench_sources bench/*.c bench/*.cpp)
set(peer_sources ${bench_sources})
list(FILTER bench_sources EXCLUDE REGEX "^bench/peers/")
list(FILTER peer_sources INCLUDE REGEX "^bench/peers/")

set(benchmarks "")
foreach(source IN LISTS bench_sources)
  if(source MATCHES "^bench/(.*)_bench\\.c$")
    string(APPEND benchmarks " ENTRY(${CMAKE_MATCH_1})")
  endif()
endforeach()
file(CONFIGURE OUTPUT generated/benchmark_list.h CONTENT "#define BENCHMARKS(ENTRY)${benchmarks}\n")

set(peer_folder "${PROJECT_BINARY_DIR}/peers")
set(bench_definitions _XOPEN_SOURCE=700 "SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\"")
add_executable(instar_bench ${bench_sources})
target_include_directories(instar_bench PRIVATE bench "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(instar_bench PRIVATE ${bench_definitions}
                           "BENCH_PEERS=\"${peer_folder}\"")
target_include_directories(instar_bench SYSTEM PRIVATE "${ENTT_INCLUDE_DIR}")
set_target_properties(instar_bench PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(instar_bench PRIVATE instar_internal)

pkg_check_modules(PEER_LUA REQUIRED IMPORTED_TARGET lua5.4)
foreach(source IN LISTS peer_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(peer_${name} "${source}")
  set_target_properties(peer_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY "${peer_folder}")
  target_compile_definitions(peer_${name} PRIVATE ${bench_definitions})
  target_link_libraries(peer_${name} PRIVATE PkgConfig::PEER_LUA m)
  add_dependencies(instar_bench peer_${name})
endforeach()
