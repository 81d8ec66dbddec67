# How the project's own code is compiled.
find_package(Threads REQUIRED)
if(MSVC OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "Cairn needs GCC or Clang; on Windows, those of mingw-w64.")
endif()

set(CAIRN_STRICT_WARNINGS
    -Werror -Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Wshadow -Wvla -Wundef -Wformat=2
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings)

# Standard C17 with exact IEEE arithmetic. These come after a parent project's flags, and undo those that would change
# a result. Unless it is LENIENT, the target gets the strict warnings.
function(cairn_compile_exactly target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                        C_VISIBILITY_PRESET default UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
  # GCC 12 fuses operations in its SLP vectoriser despite -ffp-contract=off.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                                           -fno-tree-slp-vectorize -fno-lto -fvisibility=default)
  if(EMSCRIPTEN)
    target_compile_options(${target} PRIVATE -msimd128)
  endif()
  if(CAIRN_STRICT AND NOT ARGV1 STREQUAL LENIENT)
    target_compile_options(${target} PRIVATE ${CAIRN_STRICT_WARNINGS})
  endif()
endfunction()

# cairn_add_objects(NAME SOURCE...): the object library cairn_NAME, which is listed in CAIRN_OBJECTS.
function(cairn_add_objects name)
  add_library(cairn_${name} OBJECT ${ARGN})
  cairn_compile_exactly(cairn_${name})
  set_target_properties(cairn_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT EMSCRIPTEN)
    target_compile_options(cairn_${name} PRIVATE -fno-semantic-interposition -ffunction-sections)
  endif()
  target_compile_definitions(cairn_${name} PRIVATE ${CAIRN_KERNEL_SETS})
  set_property(GLOBAL APPEND PROPERTY CAIRN_OBJECTS cairn_${name})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set(CAIRN_KERNEL_SETS HAS_X86_KERNELS)
endif()

function(cairn_add_variant name variant width)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;DEFINE;OPTIONS")
  set(target cairn_${name}_${variant})
  cairn_add_objects(${name}_${variant} ${arg_SOURCES})
  target_compile_definitions(${target} PRIVATE VARIANT=${variant} LANE_WIDTH=${width} ${arg_DEFINE})
  target_compile_options(${target} PRIVATE ${arg_OPTIONS})
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU) # it spills wide vectors to a stack that it does not align
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  if(CMAKE_C_FLAGS MATCHES "sanitize=address") # scopes would keep every inlined value on the stack
    target_compile_options(${target} PRIVATE -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(cairn_${name} INTERFACE $<TARGET_OBJECTS:${target}>)
endfunction()

# cairn_add_kernels(NAME SOURCE...): the same sources, compiled once for each width and instruction set. Linking
# cairn_NAME brings in every copy.
function(cairn_add_kernels name)
  add_library(cairn_${name} INTERFACE)
  cairn_add_variant(${name} w1 1 SOURCES ${ARGN})
  cairn_add_variant(${name} w4 4 SOURCES ${ARGN})
  # These two stand in for widths that the CPU lacks, so that any width can be checked anywhere. The sanitizers see the
  # same source at the other widths. Inlining would make them take four times as long to compile.
  set(stand_in DEFINE SMALL_CODE OPTIONS -O1 -fno-inline -fno-sanitize=all $<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  cairn_add_variant(${name} w8 8 SOURCES ${ARGN} ${stand_in})
  cairn_add_variant(${name} w16 16 SOURCES ${ARGN} ${stand_in})
  if(CAIRN_KERNEL_SETS)
    cairn_add_variant(${name} avx2 8 SOURCES ${ARGN} DEFINE LANES_AVX2 OPTIONS -mavx2)
    cairn_add_variant(${name} avx512 16 SOURCES ${ARGN} DEFINE LANES_AVX512 OPTIONS -mavx512f)
  endif()
endfunction()
