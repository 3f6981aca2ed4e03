// Parses an input on several threads for work that must see its records in order.
#pragma once

#include <functional>

#include "keys/key_source.hpp"

namespace keyway {

// Calls `visit` with each batch in the input's order. Any of the threads may make a call, but no
// two calls overlap.
void read_in_order(key_source& keys, unsigned threads,
                   const std::function<void(const key_batch&)>& visit);

}  // namespace keyway
