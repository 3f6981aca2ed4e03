#include "findings/mixture.hpp"

#include <cmath>
#include <numeric>

namespace keyway {

mixture fit_mixture(const std::map<writer_set, double>& observed, std::size_t writers,
                    double chance) {
  constexpr int rounds = 300;
  mixture fit{.amounts = std::vector<double>(writers + 1, 1)};
  for (int round = 0; round < rounds; ++round) {
    const double total = std::reduce(fit.amounts.begin(), fit.amounts.end());
    mixture next{.amounts = std::vector<double>(writers + 1)};
    for (const auto& [agreeing, amount] : observed) {
      const auto weight_of = [&, set = agreeing](std::size_t part) {
        if (part == writers) return fit.amounts[part] * (set == 0 && chance == 0 ? 1 : chance);
        return ((set >> part) & 1U) != 0 ? fit.amounts[part] : 0;
      };
      double weight = 0;
      for (std::size_t part = 0; part <= writers; ++part) weight += weight_of(part);
      for (std::size_t part = 0; part <= writers; ++part)
        next.amounts[part] += amount * weight_of(part) / weight;
      next.log_likelihood += amount * std::log(weight / total);
    }
    fit = std::move(next);
  }
  return fit;
}

}  // namespace keyway
