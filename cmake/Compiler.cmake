# Options for everything that this project compiles. None of them reaches a host's own targets.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wswitch-enum -Wvla
                      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
  # A fused multiply-add rounds differently, and a replay must give the same bits.
  add_compile_options(-ffp-contract=off)
  # Without the JIT, a field access is mostly calls into the shared LuaJIT.
  add_compile_options(-fno-plt)
  if(INSTAR_WERROR)
    add_compile_options(-Werror)
  endif()
endif()

if(INSTAR_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(INSTAR_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
