find_package(PNG)
if(NOT PNG_FOUND)
  message(FATAL_ERROR "The cairn program needs libpng (libpng-dev on Debian). "
                      "To build the libraries alone, pass -DCAIRN_BUILD_PROGRAM=OFF.")
endif()

add_subdirectory(scenes)

add_executable(cairn_program program/convert.c program/diff.c program/file.c program/height_map.c program/info.c
                             program/json.c program/main.c program/open.c program/report.c program/run.c)
cairn_compile_exactly(cairn_program)
set_target_properties(cairn_program PROPERTIES OUTPUT_NAME cairn RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(cairn_program PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(cairn_program SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(cairn_program PRIVATE cairn_scenes ${JANSSON_LIBRARY} PNG::PNG)
if(TARGET cairn::lua)
  target_sources(cairn_program PRIVATE program/script.c)
  target_compile_definitions(cairn_program PRIVATE HAS_LUA)
  target_link_libraries(cairn_program PRIVATE cairn::lua ${CAIRN_LUA_LIBRARIES})
endif()

foreach(example hello collision_alone own_allocator own_contacts own_jobs rollback)
  add_executable(${example} ${example}.c)
  cairn_compile_exactly(${example})
  target_link_libraries(${example} PRIVATE cairn::cairn Threads::Threads m)
endforeach()

if(NOT CAIRN_BUILD_VIEWER)
  return()
endif()
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(viewer_libraries QUIET IMPORTED_TARGET GLOBAL glfw3>=3.3 epoxy libpng)
endif()
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb)
if(NOT viewer_libraries_FOUND OR NOT STB_INCLUDE_DIR)
  message(NOTICE "The viewer is left out. It needs pkg-config, GLFW, libepoxy, libpng and stb "
                 "(on Debian: pkg-config libglfw3-dev libepoxy-dev libpng-dev libstb-dev).")
  return()
endif()

add_subdirectory(app)
target_sources(cairn_program PRIVATE viewer/hand.c viewer/panel.c viewer/player.c viewer/reload.c viewer/rewind.c
                                     viewer/view.c)
target_compile_definitions(cairn_program PRIVATE HAS_VIEWER)
target_link_libraries(cairn_program PRIVATE cairn_app)

add_executable(own_loop own_loop.c)
cairn_compile_exactly(own_loop)
target_link_libraries(own_loop PRIVATE cairn_app)
