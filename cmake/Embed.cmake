# Puts the files of a folder into a target, as a table of `embedded_file` (src/base/embedded.h).
# The same file is the script that the build runs to write the table.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(instar_embed target symbol folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*")
    set(output "${PROJECT_BINARY_DIR}/embedded/${symbol}.c")
    # The list changes when a file is removed, which no remaining file's time would show.
    file(CONFIGURE OUTPUT "${output}.list" CONTENT "${files}" @ONLY)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DFOLDER=${folder}" "-DOUTPUT=${output}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${files} "${output}.list" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Embedding ${symbol}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endfunction()
  return()
endif()

file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*")
set(arrays "")
set(entries "")
set(number 0)
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  set(array "file_${number}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${path}\", (const char *)${array}, sizeof ${array} - 1},\n")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"base/embedded.h\"\n${arrays}"
     "const embedded_file ${SYMBOL}[] = {\n${entries}    {NULL, NULL, 0},\n};\n")
