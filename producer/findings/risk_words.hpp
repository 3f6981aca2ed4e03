// The risks of a growth as sentences, for `plan` and `grow` alike.
#pragma once

#include "findings/risks.hpp"

namespace keyway {

// What was seen, what harm it does, and the way on if there is one. It is not yet printable().
[[nodiscard]] std::string risk_text(const growth_risk& risk, const growth_facts& facts);

// For a terminal: the risks that were observed, with !! before each that stops the growth.
[[nodiscard]] std::string observed_risks_text(const growth_facts& facts);
// For a terminal: those that no cluster can show.
[[nodiscard]] std::string standing_risks_text(const growth_facts& facts);

}  // namespace keyway
