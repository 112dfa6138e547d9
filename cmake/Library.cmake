# The library is compiled once and offered three ways:
#   instar::instar    static, with only the instar_ names visible
#   instar::shared    shared, likewise
#   instar_internal   static, with every name visible, for the tool, the tests and the benchmarks

# Finds files below the project's root, leaving out the modules that are switched off.
function(instar_glob result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${ARGN})
  if(NOT INSTAR_SCRIPT)
    list(FILTER files EXCLUDE REGEX "^(src|tests)/(script|luau|edit|cli)/")
    list(FILTER files EXCLUDE REGEX "^tests/support/(script|lua|vm|tool)|^tests/net/script")
  endif()
  if(NOT INSTAR_NET)
    list(FILTER files EXCLUDE REGEX "^(src|tests)/net/|^(bench|fuzz)/net_|/cli/(serve|join|net_)|/web/net_")
  endif()
  if(NOT INSTAR_INSPECTOR)
    list(FILTER files EXCLUDE REGEX "^(src|tests)/(inspector|http)/|^(bench|fuzz)/(inspector|http)_")
    list(FILTER files EXCLUDE REGEX "^(src|tests)/mcp/http|^tests/web/")
  endif()
  if(NOT INSTAR_MCP)
    list(FILTER files EXCLUDE REGEX "^(src|tests)/mcp/|^(bench|fuzz)/mcp_|/(cli|web)/mcp")
  endif()
  if(NOT INSTAR_INSPECTOR AND NOT INSTAR_MCP)
    list(FILTER files EXCLUDE REGEX "^(src|tests)/tools/")
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

set(instar_packages yajl libxxhash libzstd cglm)
if(INSTAR_SCRIPT)
  list(APPEND instar_packages luajit)
endif()
if(INSTAR_NET)
  list(APPEND instar_packages libenet libsodium)
endif()
if(INSTAR_INSPECTOR)
  list(APPEND instar_packages libmicrohttpd)
endif()
if(INSTAR_INSPECTOR OR INSTAR_MCP)
  list(APPEND instar_packages libpng)
endif()
find_package(PkgConfig REQUIRED)
set(instar_dependencies m)
# One at a time, or a library would be looked for in another's folder first.
foreach(package IN LISTS instar_packages)
  pkg_check_modules(instar_${package} REQUIRED IMPORTED_TARGET GLOBAL ${package})
  list(APPEND instar_dependencies PkgConfig::instar_${package})
endforeach()

instar_glob(library_sources src/*.c)
list(FILTER library_sources EXCLUDE REGEX "^src/cli/")
add_library(instar_objects OBJECT ${library_sources})
set_target_properties(instar_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
target_include_directories(instar_objects PUBLIC include src)
foreach(module SCRIPT NET INSPECTOR MCP)
  target_compile_definitions(instar_objects PUBLIC
                             "INSTAR_WITH_${module}=$<BOOL:${INSTAR_${module}}>")
endforeach()
target_link_libraries(instar_objects PUBLIC ${instar_dependencies})
# Lets one public function be inlined into another.
target_compile_options(instar_objects PRIVATE
                       "$<$<C_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>")
if(INSTAR_SCRIPT)
  instar_embed(instar_objects script_modules "${PROJECT_SOURCE_DIR}/src/script/lua")
endif()
if(INSTAR_INSPECTOR)
  instar_embed(instar_objects inspector_page "${PROJECT_SOURCE_DIR}/src/inspector/page")
endif()
if(INSTAR_INSPECTOR OR INSTAR_MCP)
  instar_embed(instar_objects tool_data "${PROJECT_SOURCE_DIR}/src/tools/data")
endif()

add_library(instar_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(instar_internal PUBLIC instar_objects)

# Every release runs the programs that were linked to an earlier one, so the soname stays.
add_library(instar_shared SHARED $<TARGET_OBJECTS:instar_objects>)
set_target_properties(instar_shared PROPERTIES EXPORT_NAME shared VERSION ${PROJECT_VERSION}
                      SOVERSION 0)

# An archive knows no visibility. So the objects are linked into one, whose hidden names are then
# made local, and cannot clash with a host's.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY)
  set(whole_library "${PROJECT_BINARY_DIR}/instar_library.o")
  add_custom_command(
    OUTPUT "${whole_library}"
    COMMAND "${CMAKE_LINKER}" -r -o "${whole_library}" $<TARGET_OBJECTS:instar_objects>
    COMMAND "${CMAKE_OBJCOPY}" --localize-hidden "${whole_library}"
    DEPENDS instar_objects $<TARGET_OBJECTS:instar_objects>
    COMMENT "Hiding the library's internal names"
    COMMAND_EXPAND_LISTS VERBATIM)
else()
  set(whole_library $<TARGET_OBJECTS:instar_objects>)
endif()
add_library(instar_static STATIC "${whole_library}")
set_target_properties(instar_static PROPERTIES EXPORT_NAME instar)

foreach(library instar_static instar_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME instar LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE
                             "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${library} PRIVATE ${instar_dependencies})
endforeach()
add_library(instar::instar ALIAS instar_static)
add_library(instar::shared ALIAS instar_shared)
