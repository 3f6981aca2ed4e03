include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/keyway)
write_basic_package_version_file(keyway-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT keyway-targets NAMESPACE keyway:: DESTINATION ${package_dir} COMPONENT development)
install(FILES cmake/keyway-config.cmake cmake/keyway-partitioner.cmake cmake/partitioner.map
              ${PROJECT_BINARY_DIR}/keyway-config-version.cmake
        DESTINATION ${package_dir} COMPONENT development)

file(RELATIVE_PATH KEYWAY_PREFIX_FROM_PKGCONFIG /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
foreach(file keyway.pc keyway-reader.pc)
  configure_file(cmake/${file}.in ${file} @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
          COMPONENT development)
endforeach()
install(FILES CONTRIBUTING.md LICENSE README.md SECURITY.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# Built by scripts/java.sh, where there is a JDK.
install(FILES build/java/keyway-partitioners.jar build/java/keyway-agent.jar
        DESTINATION ${CMAKE_INSTALL_DATADIR}/java COMPONENT development OPTIONAL)

if(KEYWAY_BUILD_TOOLS AND KEYWAY_BUNDLED_LIBRDKAFKA)
  # In a folder of its own, it hides the system's librdkafka from no other program.
  set(bundled_dir ${KEYWAY_PLUGIN_INSTALL_DIR}/bundled)
  install(FILES ${KEYWAY_BUNDLED_LIBRDKAFKA} DESTINATION ${bundled_dir})
  install(DIRECTORY ${KEYWAY_TOOLCHAIN}/licenses TYPE DOC)
  set_target_properties(keyway PROPERTIES
    INSTALL_RPATH $ORIGIN/../${bundled_dir} BUILD_WITH_INSTALL_RPATH ON)
endif()
if(KEYWAY_BUILD_TOOLS AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  configure_file(cmake/install-help.cmake.in install-help.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/install-help.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The keyway project")
  set(CPACK_PACKAGE_VENDOR "The keyway project")
  set(CPACK_PACKAGE_DESCRIPTION "Loadable partitioners, a planner for partition increases, and a parallel scan.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
