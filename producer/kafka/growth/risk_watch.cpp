#include "kafka/growth/risk_watch.hpp"

#include <utility>

namespace keyway {

const change_facts& risk_watch::recent_change() {
  if (change_ && std::chrono::steady_clock::now() - change_seen_at_ < std::chrono::minutes(1))
    return *change_;
  const growth_state& wanted = order_->terms.state;
  const audited_sample sample =
      audit_newest(topic_->records(), order_->source, order_->sample, [](const progress&) {});
  change_seen_at_ = std::chrono::steady_clock::now();
  return change_.emplace(assess_change(order_->source,
                                       {partition_count(wanted.from), partition_count(wanted.to)},
                                       sample.written, sample.places->keys(), topic_->times()));
}

void risk_watch::require_none(growth_terms& terms, bool is_recorded) {
  const bool forces = order_->is_forced && !has_looked_;
  has_looked_ = true;
  terms.forced_risks.insert(forced_.begin(), forced_.end());
  if (terms.forced_risks.size() == risk_names.size()) return;
  const change_facts& change = recent_change();
  growth_facts facts{.topic = conditions_of(topic_->records(), topic_->state_topic_name()),
                     .change = change,
                     .way = {.drains = terms.drains(),
                             .is_external = terms.is_external,
                             .ignored_groups = order_->ignored_groups}};
  std::vector<growth_risk> risks = risks_of(facts);
  std::erase_if(risks, [&](const growth_risk& risk) {
    return !risk.stops || terms.forced_risks.contains(risk.kind);
  });
  if (!forces && !risks.empty())
    throw growth_stopped(std::move(facts), std::move(risks), is_recorded);
  for (const growth_risk& risk : risks) {
    forced_.insert(risk.kind);
    terms.forced_risks.insert(risk.kind);
    topic_->tell("forced past the risk " + std::string(risk.name()));
  }
}

}  // namespace keyway
