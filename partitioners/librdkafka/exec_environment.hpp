// Names the environment variables through which `keyway exec` configures its preloaded library.
#pragma once

namespace keyway::exec_environment {

inline constexpr const char* library = "KEYWAY_EXEC_LIBRARY";
// The prefix is followed by 0, 1 and so on. Each variable holds NAME=VALUE.
inline constexpr const char* option_prefix = "KEYWAY_EXEC_OPTION_";
// This variable names a file. The library writes a byte to it when a producer is created.
inline constexpr const char* marker = "KEYWAY_EXEC_MARKER";

}  // namespace keyway::exec_environment
