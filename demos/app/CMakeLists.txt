# Each shader becomes an array, so that the program needs no files beside it.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader ${shaders})
  cmake_path(GET shader FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${shader} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND arrays "const char ${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT shaders.c CONTENT "${arrays}")

add_library(cairn_app STATIC app.c batches.c camera.c font.c picture.c programs.c renderer.c soft_mesh.c stb.c window.c
                             ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)
cairn_compile_exactly(cairn_app)
target_compile_definitions(cairn_app PRIVATE _POSIX_C_SOURCE=200809L EGL_NO_X11)
target_include_directories(cairn_app PUBLIC ..)
target_include_directories(cairn_app SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(cairn_app PUBLIC cairn::cairn m PRIVATE PkgConfig::viewer_libraries)
