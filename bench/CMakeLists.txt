# One program for Cairn, and one for each peer that is installed. No peer is required.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-O2 -DNDEBUG)

add_library(bench_scenes OBJECT scenes/scene.c scenes/speed.c scenes/truth.c)
target_compile_options(bench_scenes PRIVATE -ffp-contract=off)
# Not -I, or the script `compare` would be taken for the C++ header.
target_compile_options(bench_scenes PUBLIC -iquote${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_scenes PUBLIC m)

# add_engine(NAME SOURCE LIBRARY [STREAMS]): the program NAME, and stream-NAME if the engine has batch calls.
function(add_engine name source library)
  add_library(adapter_${name} OBJECT engines/${source})
  target_link_libraries(adapter_${name} PUBLIC bench_scenes ${library})
  add_executable(bench_${name} main.c)
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(bench_${name} PRIVATE adapter_${name} bench_scenes)
  if(ARGN STREQUAL STREAMS)
    add_executable(stream-${name} stream.c)
    target_link_libraries(stream-${name} PRIVATE adapter_${name} bench_scenes)
  endif()
endfunction()

add_engine(cairn cairn.c cairn::cairn STREAMS)
cairn_compile_exactly(adapter_cairn)

find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(bullet IMPORTED_TARGET bullet)
endif()
if(bullet_FOUND)
  add_engine(bullet bullet.cpp PkgConfig::bullet)
  add_executable(pairs-dbvt pairs/main.c pairs/dbvt.cpp)
  target_link_libraries(pairs-dbvt PRIVATE PkgConfig::bullet m)
endif()

# The packaged Jolt is its Distribution build; under Release its headers expect a profiler that the library lacks.
if(CMAKE_BUILD_TYPE STREQUAL Distribution)
  find_package(Jolt QUIET)
endif()
if(Jolt_FOUND)
  add_engine(jolt jolt.cpp Jolt::Jolt STREAMS)
  target_compile_options(adapter_jolt PRIVATE -fno-rtti)
endif()

find_path(CGAL_HEADERS CGAL/box_intersection_d.h)
if(CGAL_HEADERS)
  add_executable(pairs-cgal pairs/main.c pairs/cgal.cpp)
  target_include_directories(pairs-cgal SYSTEM PRIVATE ${CGAL_HEADERS})
  target_link_libraries(pairs-cgal PRIVATE m)
endif()

if(TARGET cairn_app)
  add_executable(frame frame.c)
  cairn_compile_exactly(frame)
  target_link_libraries(frame PRIVATE cairn_app)
endif()
