pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

keyway_add_layer(scan
  SOURCES bounds.cpp checkpoint.cpp landmark.cpp ledger.cpp match_line.cpp parallel_read.cpp ranges.cpp
          record_check.cpp record_filter.cpp sample.cpp schedule.cpp
          topic_places.cpp watch.cpp
  USES keyway_audit keyway_fetch PkgConfig::RE2)
