#include "kafka/reader/growth_log.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace keyway {
namespace {

// Removes the piece and its separator from `text`.
std::string_view next_piece(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

template <class Number>
Number number_in(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) throw std::invalid_argument("is damaged");
  return value;
}

struct parsed_record {
  std::int64_t follows = 0;
  growth_state state;
};

parsed_record parse_record(std::string_view text) {
  parsed_record parsed;
  growth_state& state = parsed.state;
  while (!text.empty()) {
    std::string_view field = next_piece(text, ' ');
    const std::string_view name = next_piece(field, '=');
    state.details.emplace(name, field);
  }
  const auto take = [&](const char* name) {
    const auto field_node = state.details.extract(name);
    return field_node ? field_node.mapped() : std::string();
  };
  if (take("v") != "1")
    throw std::invalid_argument("was written by a later version of keyway: upgrade keyway");
  parsed.follows = number_in<std::int64_t>(take("follows"));
  const auto* phase = std::ranges::find(growth_phase_names, take("phase"));
  state.phase = static_cast<growth_phase>(phase - growth_phase_names.begin());
  state.from = number_in<std::int32_t>(take("from"));
  state.to = number_in<std::int32_t>(take("to"));
  const std::string barrier = take("barrier");
  for (std::string_view rest = barrier; !rest.empty();)
    state.barrier.push_back(number_in<std::int64_t>(next_piece(rest, ',')));
  if (phase == growth_phase_names.end() || state.from < 1 || state.to <= state.from ||
      (state.phase == growth_phase::sealed && std::ssize(state.barrier) != state.from)) {
    throw std::invalid_argument("is damaged");
  }
  return parsed;
}

}  // namespace

void growth_history::apply(std::int64_t offset, std::string_view record) {
  if (!record.starts_with("v=") || !fault_.empty()) return;
  parsed_record parsed;
  try {
    parsed = parse_record(record);
  } catch (const std::invalid_argument& failure) {
    fault_ = "the record at offset " + std::to_string(offset) + ' ' + failure.what();
    return;
  }
  // The first record always counts, because the records before it may have been deleted.
  if (head_ >= 0 && parsed.follows != head_) return;
  head_ = parsed.state.record_offset = offset;
  std::erase_if(growths_, [&](const growth_state& each) {
    return each.from >= parsed.state.from || each.phase == growth_phase::aborted;
  });
  for (growth_state& earlier : growths_) {
    if (parsed.state.phase == growth_phase::released) earlier.phase = growth_phase::released;
  }
  growths_.push_back(std::move(parsed.state));
}

const std::vector<growth_state>& growth_history::growths() const {
  if (!fault_.empty()) throw std::runtime_error(fault_);
  return growths_;
}

std::string growth_history::record_for(const growth_state& next) const {
  std::string text = "v=1 follows=" + std::to_string(head_) +
                     " phase=" + std::string(next.phase_name()) +
                     " from=" + std::to_string(next.from) + " to=" + std::to_string(next.to);
  for (const std::int64_t& offset : next.barrier)
    text.append(&offset == next.barrier.data() ? " barrier=" : ",").append(std::to_string(offset));
  for (const auto& [name, value] : next.details)
    text.append(" ").append(name).append("=").append(value);
  return text;
}

std::vector<std::int64_t> offsets_to_go(const std::vector<std::int64_t>& barrier,
                                        const std::vector<std::int64_t>& committed,
                                        const std::vector<std::int64_t>& starts) {
  std::vector<std::int64_t> left(barrier.size());
  for (std::size_t at = 0; at < left.size(); ++at)
    left[at] = std::max<std::int64_t>(barrier[at] - std::max(committed.at(at), starts.at(at)), 0);
  return left;
}

}  // namespace keyway
