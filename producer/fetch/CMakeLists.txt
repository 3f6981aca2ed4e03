pkg_check_modules(FETCHING REQUIRED IMPORTED_TARGET libcrypto libcurl liblz4 libzstd snappy zlib)

keyway_add_layer(fetch
  SOURCES batch_reader.cpp broker_line.cpp broker_link.cpp broker_panel.cpp
          crc32c.cpp curl_handle.cpp direct_fetcher.cpp inflater.cpp
          login.cpp newest_view.cpp reader_fetcher.cpp sasl.cpp schema_registry.cpp scram_relay.cpp stream.cpp
          topic_requests.cpp
          token_command.cpp topic_access.cpp topic_groups.cpp group_answers.cpp
  USES keyway_decode keyway_kafka PkgConfig::FETCHING)
