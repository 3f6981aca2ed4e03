// Puts the risks of a growth into sentences, for both `plan` and `grow`.
#pragma once

#include "findings/risks.hpp"

namespace keyway {

// Says what was found, what harm it does, and what to do. Pass the text through printable().
[[nodiscard]] std::string risk_text(const growth_risk& risk, const growth_facts& facts);

// Lists the observed risks for a terminal, with !! before each risk that stops the growth.
[[nodiscard]] std::string observed_risks_text(const growth_facts& facts);
// Lists the risks that keyway cannot observe on any cluster.
[[nodiscard]] std::string standing_risks_text(const growth_facts& facts);

}  // namespace keyway
