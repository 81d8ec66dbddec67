# The libraries, their headers and the program, with files for find_package and pkg-config.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries cairn)
if(CAIRN_BUILD_IO)
  list(APPEND libraries cairn_io)
endif()

set_target_properties(${libraries} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN)
if(BUILD_SHARED_LIBS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  foreach(library ${libraries})
    target_link_options(${library} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
  endforeach()
  if(CAIRN_BUILD_IO)
    target_sources(cairn_io PRIVATE $<TARGET_OBJECTS:cairn_core>) # which the first library keeps to itself
    target_link_libraries(cairn_io PRIVATE Threads::Threads)
  endif()
endif()

install(TARGETS ${libraries} EXPORT cairn INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cairn TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(CAIRN_BUILD_PROGRAM)
  set_target_properties(cairn_program PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
  install(TARGETS cairn_program)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cairn)
write_basic_package_version_file(cairnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT cairn NAMESPACE cairn:: FILE cairnTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/cairnConfig.cmake ${PROJECT_BINARY_DIR}/cairnConfigVersion.cmake DESTINATION ${package_folder})

# The files find the prefix from where they are, so `cmake --install --prefix` works.
file(RELATIVE_PATH PC_TO_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name ${libraries})
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
