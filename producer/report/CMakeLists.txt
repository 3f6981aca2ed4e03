find_package(nlohmann_json 3.11 REQUIRED)

keyway_add_layer(text SOURCES table.cpp text.cpp USES keyway_keys)

keyway_add_layer(report
  SOURCES audit_json.cpp audit_text.cpp catalog_text.cpp charts.cpp check_text.cpp
          conclusion_words.cpp decision_tables.cpp decision_words.cpp figures.cpp group_words.cpp
          growth_json.cpp growth_text.cpp growth_words.cpp json.cpp json_fields.cpp key_csv.cpp
          live_json.cpp live_words.cpp markup.cpp plan_html.cpp plan_json.cpp plan_text.cpp
          progress_bar.cpp risk_words.cpp run_text.cpp scan_text.cpp status_words.cpp where_text.cpp
          writer_words.cpp
  USES keyway_advice keyway_timing)
target_link_libraries(keyway_report PRIVATE nlohmann_json::nlohmann_json)
