# How the project's own code is compiled.
find_package(Threads REQUIRED)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h)
if(NOT CGLM_INCLUDE_DIR)
  message(FATAL_ERROR "Cairn needs cglm's headers (libcglm-dev on Debian), or -DCGLM_INCLUDE_DIR=folder.")
endif()

set(CAIRN_STRICT_WARNINGS
    -Werror -Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Wshadow -Wvla -Wundef -Wformat=2
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings)

# Standard C17 with exact IEEE arithmetic. Unless it is LENIENT, the target gets the strict warnings.
function(cairn_compile_exactly target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
  # GCC 12 fuses operations in its SLP vectoriser despite -ffp-contract=off.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                                           -fno-tree-slp-vectorize)
  if(CAIRN_STRICT AND NOT ARGV1 STREQUAL LENIENT)
    target_compile_options(${target} PRIVATE ${CAIRN_STRICT_WARNINGS})
  endif()
endfunction()

# cairn_add_objects(NAME SOURCE...): the object library cairn_NAME, which goes into the library.
function(cairn_add_objects name)
  add_library(cairn_${name} OBJECT ${ARGN})
  cairn_compile_exactly(cairn_${name})
  set_target_properties(cairn_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(cairn_${name} PRIVATE -fno-semantic-interposition)
  target_sources(cairn PRIVATE $<TARGET_OBJECTS:cairn_${name}>)
endfunction()
