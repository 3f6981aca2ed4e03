find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET libzstd zlib)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libssl libcrypto)
pkg_check_modules(FETCHING REQUIRED IMPORTED_TARGET libcurl liblz4 snappy)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(UNICODE REQUIRED IMPORTED_TARGET libutf8proc)

# keyway_add_folder(FOLDER LIBRARY...) builds the folder's sources as a library: kafka/topic becomes
# keyway_topic, and commands/plan becomes keyway_plan_command. docs/architecture.md says which
# folders each one may include.
function(keyway_add_folder folder)
  cmake_path(GET folder FILENAME name)
  if(folder MATCHES ^commands/)
    string(APPEND name _command)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(keyway_${name} STATIC ${sources})
  target_include_directories(keyway_${name} PUBLIC .)
  target_link_libraries(keyway_${name} PUBLIC ${ARGN})
endfunction()

keyway_add_folder(base keyway::headers keyway_hashing keyway_options fmt::fmt
                  nlohmann_json::nlohmann_json PkgConfig::COMPRESSION PkgConfig::CRYPTO
                  PkgConfig::UNICODE Threads::Threads)
keyway_add_folder(loader keyway_base keyway_strategies ${CMAKE_DL_LIBS})
keyway_add_folder(keys keyway_base)
keyway_add_folder(decode keyway_keys)
keyway_add_folder(placement keyway_keys keyway_loader)
keyway_add_folder(findings keyway_placement)
keyway_add_folder(kafka/client keyway_loader keyway_reader PkgConfig::RDKAFKA)
keyway_add_folder(kafka/direct keyway_client keyway_decode PkgConfig::FETCHING)
keyway_add_folder(kafka/topic keyway_direct keyway_findings)
keyway_add_folder(kafka/growth keyway_topic)
keyway_add_folder(kafka/cluster keyway_topic)
keyway_add_folder(kafka/copy keyway_growth)
keyway_add_folder(cli keyway_topic CLI11::CLI11)

file(RELATIVE_PATH plugins_from_bin /${CMAKE_INSTALL_BINDIR} /${KEYWAY_PLUGIN_INSTALL_DIR})
target_compile_definitions(keyway_loader PRIVATE KEYWAY_PLUGINS_FROM_BIN="${plugins_from_bin}")
target_compile_definitions(keyway_cli PRIVATE KEYWAY_VERSION="${PROJECT_VERSION}")

add_executable(keyway commands/main.cpp)
foreach(name audit bench check completion exec grow man partitioners plan produce rehearse
             repartition scan survey where)
  keyway_add_folder(commands/${name} keyway_cli)
  target_link_libraries(keyway PRIVATE keyway_${name}_command)
endforeach()
target_link_libraries(keyway_grow_command PUBLIC keyway_growth)
target_link_libraries(keyway_rehearse_command PUBLIC keyway_growth)
target_link_libraries(keyway_repartition_command PUBLIC keyway_copy)
target_link_libraries(keyway_scan_command PUBLIC PkgConfig::RE2)
target_link_libraries(keyway_survey_command PUBLIC keyway_cluster PkgConfig::RE2)

set_target_properties(keyway PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(keyway keyway_partitioners)
install(TARGETS keyway)
