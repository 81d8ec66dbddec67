# A game's project, which finds an installed Cairn.
cmake_minimum_required(VERSION 3.21)
project(game C)
find_package(cairn 1.0 REQUIRED)
add_executable(game ../../demos/hello.c)
target_link_libraries(game PRIVATE cairn::cairn cairn::io)
