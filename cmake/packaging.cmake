include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/keyway)
write_basic_package_version_file(keyway-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT keyway-targets NAMESPACE keyway:: DESTINATION ${package_dir})
install(FILES cmake/keyway-config.cmake cmake/keyway-partitioner.cmake cmake/partitioner.map
              ${PROJECT_BINARY_DIR}/keyway-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH KEYWAY_PREFIX_FROM_PKGCONFIG /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
foreach(file keyway.pc keyway-reader.pc)
  configure_file(cmake/${file}.in ${file} @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
install(FILES CONTRIBUTING.md LICENSE README.md SECURITY.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# Built by scripts/java.sh, where there is a JDK.
install(FILES build/java/keyway-partitioners.jar DESTINATION ${CMAKE_INSTALL_DATADIR}/java OPTIONAL)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The keyway project")
  set(CPACK_PACKAGE_VENDOR "The keyway project")
  set(CPACK_PACKAGE_DESCRIPTION "Loadable partitioners, a planner for partition increases, and a parallel scan.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
