cmake_minimum_required(VERSION 3.21)
project(sdl_host C)

if(NOT TARGET instar::instar)
  find_package(instar 0.1 REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)

add_library(sdl_host_parts OBJECT host.c backdrop.c drawing.c sound.c)
target_compile_features(sdl_host_parts PUBLIC c_std_11)
target_link_libraries(sdl_host_parts PUBLIC instar::instar SDL2::SDL2 m)

add_executable(sdl_host main.c)
target_link_libraries(sdl_host PRIVATE sdl_host_parts)

enable_testing()
add_executable(sdl_host_test host_test.c)
target_link_libraries(sdl_host_test PRIVATE sdl_host_parts)
# It saves a script, so it plays a fresh copy.
add_test(NAME sdl_host_test
         COMMAND sh -c "rm -rf arena && cp -R \"$0\" arena && \"$1\" arena"
                 "${CMAKE_CURRENT_SOURCE_DIR}/../arena" $<TARGET_FILE:sdl_host_test>)
set_tests_properties(sdl_host_test PROPERTIES TIMEOUT 300
                     ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_AUDIODRIVER=dummy")
