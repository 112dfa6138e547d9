cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES C)

find_package(instar 0.1 REQUIRED)
add_executable(static_host host.c)
target_link_libraries(static_host PRIVATE instar::instar)
add_executable(shared_host host.c)
target_link_libraries(shared_host PRIVATE instar::shared)
