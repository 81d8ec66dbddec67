find_package(Lua 5.4 EXACT QUIET)
if(NOT LUA_FOUND)
  message(NOTICE "The Lua module is left out. It needs Lua 5.4 (liblua5.4-dev on Debian).")
  return()
endif()

# For a program that embeds Lua, and links Lua itself.
add_library(cairn_lua STATIC module.c glue/call.c glue/objects.c glue/plain.c glue/values.c
  api/air.c api/bodies.c api/breakage.c api/characters.c api/contacts.c api/events.c api/history.c api/hooks.c api/joints.c
  api/lines.c api/queries.c api/ragdolls.c api/shapes.c api/soft.c api/types.c api/vehicles.c api/water.c api/world.c)
add_library(cairn::lua ALIAS cairn_lua)
cairn_compile_exactly(cairn_lua)
set_target_properties(cairn_lua PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cairn_lua PUBLIC include PRIVATE .)
target_include_directories(cairn_lua SYSTEM PUBLIC ${LUA_INCLUDE_DIR})
target_link_libraries(cairn_lua PUBLIC cairn::cairn PRIVATE m)
if(CAIRN_BUILD_IO)
  target_sources(cairn_lua PRIVATE api/files.c)
  target_compile_definitions(cairn_lua PRIVATE HAS_IO)
  target_link_libraries(cairn_lua PRIVATE cairn::io)
endif()
set(CAIRN_LUA_LIBRARIES ${LUA_LIBRARIES} PARENT_SCOPE)

# For `require`. It uses the Lua of the program that loads it, except on Windows.
add_library(cairn_lua_module MODULE $<TARGET_OBJECTS:cairn_lua>)
set_target_properties(cairn_lua_module PROPERTIES OUTPUT_NAME cairn PREFIX "" LINKER_LANGUAGE C
                                                  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lua)
target_link_libraries(cairn_lua_module PRIVATE cairn_lua $<$<PLATFORM_ID:Windows>:${LUA_LIBRARIES}>)
target_link_options(cairn_lua_module PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
cairn_export_only(cairn_lua_module luaopen_cairn)
