pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)

keyway_add_layer(kafka
  SOURCES admin.cpp client.cpp client_config.cpp config_file.cpp embedded_cluster.cpp group_admin.cpp
          interrupt.cpp java_escapes.cpp librdkafka_groups.cpp offsets.cpp producer.cpp
          topic_reader.cpp trust_store.cpp
  USES keyway_keys keyway_options keyway_reader PkgConfig::CRYPTO PkgConfig::RDKAFKA)
