// The variables through which `keyway exec` talks to the library that it preloads.
#pragma once

namespace keyway::exec_environment {

inline constexpr const char* library = "KEYWAY_EXEC_LIBRARY";
// Followed by 0, 1 and so on. Each holds NAME=VALUE.
inline constexpr const char* option_prefix = "KEYWAY_EXEC_OPTION_";
// A file that gets a byte when a producer is made.
inline constexpr const char* marker = "KEYWAY_EXEC_MARKER";

}  // namespace keyway::exec_environment
