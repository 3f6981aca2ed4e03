#pragma once

#include "advice/diagnosis.hpp"
#include "report/json_fields.hpp"

namespace keyway {

[[nodiscard]] json live_fields(const live_topic& topic, bool weighs_bytes);

}  // namespace keyway
