#include "base/json.hpp"

#include <cmath>

namespace keyway {

std::string dump(const json& object) {
  return object.dump(-1, ' ', true, json::error_handler_t::replace) + '\n';
}

double rounded(double value) { return std::round(value * 1000) / 1000; }

}  // namespace keyway
