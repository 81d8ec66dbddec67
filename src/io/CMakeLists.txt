find_library(JANSSON_LIBRARY jansson)
find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(EXPAT_LIBRARY expat)
find_path(EXPAT_INCLUDE_DIR expat.h)
if(NOT JANSSON_LIBRARY OR NOT JANSSON_INCLUDE_DIR OR NOT EXPAT_LIBRARY OR NOT EXPAT_INCLUDE_DIR)
  message(FATAL_ERROR "cairn_io needs Jansson and Expat (libjansson-dev and libexpat1-dev on Debian). "
                      "To build the engine alone, pass -DCAIRN_BUILD_IO=OFF.")
endif()

cairn_add_objects(files read.c
  input/arena.c input/number.c input/source.c input/table.c input/text.c
  mesh/geometry.c mesh/holes.c mesh/obj.c mesh/polygon.c mesh/stl.c mesh/weld.c
  scene/finish.c scene/frame.c scene/mesh_pieces.c scene/objects.c scene/pieces.c scene/place.c scene/place_joints.c
  scene/reading.c scene/scene.c scene/side_files.c scene/solid_pieces.c scene/weigh.c
  gltf/accessors.c gltf/bodies.c gltf/colliders.c gltf/document.c gltf/fields.c gltf/joints.c gltf/meshes.c gltf/nodes.c
  collada/bodies.c collada/collada.c collada/constraints.c collada/geometry.c collada/models.c collada/nodes.c
  collada/spaces.c collada/values.c collada/xml.c
  writer/geometry.c writer/objects.c writer/values.c writer/write.c)
target_include_directories(cairn_files SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR} ${EXPAT_INCLUDE_DIR})

add_library(cairn_io)
add_library(cairn::io ALIAS cairn_io)
set_target_properties(cairn_io PROPERTIES EXPORT_NAME io)
target_link_libraries(cairn_io PUBLIC cairn PRIVATE ${JANSSON_LIBRARY} ${EXPAT_LIBRARY} Threads::Threads m)
set(objects cairn_files)
if(BUILD_SHARED_LIBS OR CAIRN_CAN_SEAL)
  list(APPEND objects cairn_core) # which the first library keeps to itself
endif()
cairn_fill_library(cairn_io OBJECTS ${objects} EXPORTS cairn_scene_* cairn_geometry_* cairn_*_defaults)
