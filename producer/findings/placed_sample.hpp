// Joins a sample of a topic's records with the audit of who wrote them.
#pragma once

#include <memory>

#include "findings/audit.hpp"

namespace keyway {

struct placed_sample {
  std::shared_ptr<const key_places> places;
  audit_result written;

  // Returns true for null keys, and for the empty key if producers treat it as null.
  [[nodiscard]] bool is_keyless(const key_place& place) const {
    return place.key == null_key_id ||
           (written.scatters_empty_key && places->keys().key(place.key).size() == 0);
  }
};

}  // namespace keyway
