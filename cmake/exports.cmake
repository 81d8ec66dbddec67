# Libraries that show a game nothing but the public API.

# A static library's objects are first joined into one, in which all else can be made local.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_LINKER AND CMAKE_OBJCOPY
   AND NOT EMSCRIPTEN)
  set(CAIRN_CAN_SEAL ON)
else()
  set(CAIRN_CAN_SEAL OFF)
endif()

# cairn_export_only(TARGET PATTERN...), for a shared library or a module.
function(cairn_export_only target)
  if(APPLE)
    list(TRANSFORM ARGN PREPEND "LINKER:-exported_symbol,_" OUTPUT_VARIABLE options)
    target_link_options(${target} PRIVATE ${options})
  else()
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  endif()
endfunction()

# cairn_fill_library(TARGET OBJECTS target... EXPORTS pattern...)
function(cairn_fill_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;EXPORTS")
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION ${CAIRN_SOVERSION})
  if(BUILD_SHARED_LIBS OR NOT CAIRN_CAN_SEAL)
    target_sources(${target} PRIVATE ${objects})
    if(BUILD_SHARED_LIBS)
      cairn_export_only(${target} ${arg_EXPORTS})
    endif()
    return()
  endif()
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${target}$<CONFIG>.o)
  list(TRANSFORM arg_EXPORTS PREPEND --keep-global-symbol= OUTPUT_VARIABLE kept)
  add_custom_command(
    OUTPUT ${sealed}
    COMMAND ${CMAKE_LINKER} -r -o ${sealed} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --wildcard ${kept} ${sealed}
    DEPENDS ${arg_OBJECTS} ${objects}
    COMMENT "Hiding the inner symbols of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${sealed})
endfunction()
