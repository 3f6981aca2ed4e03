keyway_add_layer(advice
  SOURCES assignors.cpp chance.cpp conclusion.cpp config_lines.cpp decision.cpp diagnosis.cpp
          groups.cpp key_hints.cpp measured.cpp moved_keys.cpp recommendation.cpp remedies.cpp
          risks.cpp verdict.cpp writers.cpp
  USES keyway_audit keyway_contract)
