foreach(name collada_meshes collada_physics gltf_bodies gltf_joints gltf_meshes obj scene_files stl)
  cairn_add_test(${name} LINK cairn::io)
endforeach()
target_compile_definitions(test_scene_files PRIVATE SAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/samples")

# A locale with a decimal comma, where the system can make one.
execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/comma OUTPUT_QUIET ERROR_QUIET)
set_tests_properties(scene_files PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  foreach(name gltf collada obj stl)
    string(TOUPPER ${name} format)
    add_executable(fuzz_${name} fuzz_reader.c)
    target_compile_definitions(fuzz_${name} PRIVATE FORMAT=CAIRN_FORMAT_${format})
    target_link_libraries(fuzz_${name} PRIVATE cairn::io -fsanitize=fuzzer)
  endforeach()
endif()
