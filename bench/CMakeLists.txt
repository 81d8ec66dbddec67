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

# add_pair_finder(NAME SOURCE LIBRARY...): pairs-NAME for the made-up scenes, and replay-NAME for the recorded.
function(add_pair_finder name source)
  add_library(finder_${name} OBJECT pairs/${source})
  target_link_libraries(finder_${name} PUBLIC ${ARGN} m)
  add_executable(pairs-${name} pairs/main.c)
  add_executable(replay-${name} pairs/replay.c)
  target_link_libraries(pairs-${name} PRIVATE finder_${name})
  target_link_libraries(replay-${name} PRIVATE finder_${name})
endfunction()

add_pair_finder(cairn cairn.c cairn::cairn)
cairn_compile_exactly(finder_cairn)
add_executable(record-pairs pairs/record.c)
cairn_compile_exactly(record-pairs)
target_link_libraries(record-pairs PRIVATE cairn::cairn m)

find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(bullet IMPORTED_TARGET bullet)
endif()
if(bullet_FOUND)
  add_engine(bullet bullet.cpp PkgConfig::bullet)
  add_pair_finder(dbvt dbvt.cpp PkgConfig::bullet)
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
  add_pair_finder(cgal cgal.cpp)
  target_include_directories(finder_cgal SYSTEM PRIVATE ${CGAL_HEADERS})
endif()

if(TARGET cairn_app)
  add_executable(frame frame.c)
  cairn_compile_exactly(frame)
  target_link_libraries(frame PRIVATE cairn_app)
endif()
