find_package(nlohmann_json 3.11 REQUIRED)

keyway_add_layer(report
  SOURCES catalog_text.cpp check_text.cpp json.cpp plan_text.cpp progress_bar.cpp run_text.cpp
          table.cpp text.cpp where_text.cpp
  USES keyway_contract keyway_growth)
target_link_libraries(keyway_report PRIVATE nlohmann_json::nlohmann_json)
