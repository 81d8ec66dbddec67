cmake_minimum_required(VERSION 3.21)
project(cairn VERSION 0.1.0 DESCRIPTION "A 3D rigid-body physics engine for games" LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CAIRN_BUILD_TESTS "Build the tests, which need cmocka" OFF)

include(cmake/layers.cmake)

add_library(cairn)
add_library(cairn::cairn ALIAS cairn)
target_include_directories(cairn PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(cairn PRIVATE Threads::Threads m)

foreach(folder src/core src/broadphase src/collision src/collision/contact src/dynamics src/io demos)
  add_subdirectory(${folder})
endforeach()

if(CAIRN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
