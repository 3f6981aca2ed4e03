// Finds out whether an export's keys were written down in another form than the producer hashed.
#pragma once

#include <optional>

#include "findings/audit.hpp"
#include "keys/key_spelling.hpp"

namespace keyway {

struct respelled_audit {
  key_spelling spelling;
  audit_result audit;

  // Returns true if the fit says nothing about the keys' bytes. A small Long is its own hashCode,
  // so a producer that sends digits as text, and takes their number modulo the count, fits as well.
  [[nodiscard]] bool proves_nothing() const;
};

// `as_written` is the audit of `places`. Returns the spelling under which hashes explain the most
// records, if that at least halves the records that no hash explains.
[[nodiscard]] std::optional<respelled_audit> audit_respelled(const key_places& places,
                                                             const audit_request& request,
                                                             const audit_result& as_written);

}  // namespace keyway
