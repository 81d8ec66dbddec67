# A game's project, in C and C++. It finds an installed Cairn, unless it is given a git URL or a folder.
cmake_minimum_required(VERSION 3.21)
project(game C CXX)

if(CAIRN_URL)
  include(FetchContent)
  FetchContent_Declare(cairn GIT_REPOSITORY ${CAIRN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(cairn)
elseif(CAIRN_FOLDER)
  add_subdirectory(${CAIRN_FOLDER} cairn)
else()
  find_package(cairn 1.0 REQUIRED)
endif()

add_executable(hello hello.c)
add_executable(skittles skittles.cpp)
target_link_libraries(hello PRIVATE cairn::cairn)
target_link_libraries(skittles PRIVATE cairn::cairn)

# The scene whose hash the library stores. Its own arithmetic is exact; the library's is left to the library.
if(EXISTS ${PROJECT_SOURCE_DIR}/stored_hash.c)
  add_executable(stored_hash stored_hash.c support/busy_scene.c support/play_scene.c support/ram_scene.c)
  target_include_directories(stored_hash PRIVATE .)
  target_compile_options(stored_hash PRIVATE -fno-fast-math -ffp-contract=off -O0)
  target_link_libraries(stored_hash PRIVATE cairn::cairn m)
endif()
