# A partitioner in plain C still links the adapter, which is C++.
enable_language(CXX)
include("${CMAKE_CURRENT_LIST_DIR}/keyway-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/keyway-partitioner.cmake")
