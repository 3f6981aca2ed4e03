#include <deque>
#include <stdexcept>

#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/where/report.hpp"
#include "strategies/client_presets.hpp"

namespace keyway {
namespace {

class locator {
 public:
  locator(const std::vector<std::string>& specs, partition_count count) : count_(count) {
    for (const std::string& spec : specs) instances_.emplace_back(sources_.emplace_back(spec));
  }

  std::vector<location> operator()(key_view key) {
    std::vector<location> locations;
    for (std::size_t at = 0; at < sources_.size(); ++at) {
      const location& place =
          locations.emplace_back(locate(sources_[at], instances_[at], key, count_));
      if (failure_.empty() && !place.failure.empty()) {
        failure_ = place.partitioner + " fails a record: " + place.failure;
      }
    }
    return locations;
  }

  void throw_if_any_failed() const {
    if (!failure_.empty()) throw std::runtime_error(failure_);
  }

 private:
  partition_count count_;
  std::deque<partitioner> sources_;
  std::deque<instance> instances_;
  std::string failure_;
};

class locate_key final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "where",
        .summary = "Show which partition each Kafka client or partitioner chooses for a key.",
        .example = "keyway where customer-42 --partitions 12",
        .arguments = {
            single("KEY", "", key_, "The key. If it starts with a dash, write -- before it"),
            single("--partitions", "N", partitions_, "The topic's partition count").required(),
            repeated("--partitioner", "SPEC", specs_,
                     "NAME[:option=value,...] (default: every client's default partitioner). May "
                     "be repeated"),
            toggle("--null", null_, "Place a record with a null key"),
            repeated("--keys", "FILE", input_.inputs(),
                     "Place every key in a file, and print one tab-separated line of partitions "
                     "for each key")}};
    help.add(input_.arguments());
    help.add({json_toggle(json_)});
    return help;
  }

  int run() override {
    const bool many = !input_.inputs().empty();
    if ((key_ ? 1 : 0) + (null_ ? 1 : 0) + (many ? 1 : 0) != 1) {
      throw std::invalid_argument("give one of KEY, --null and --keys (see keyway where --help)");
    }
    if (many && json_) throw std::invalid_argument("--keys cannot print JSON: leave out --json");
    const bool all_clients = specs_.empty();
    if (all_clients) {
      for (const client_preset& client : client_presets) specs_.emplace_back(client.name);
    }
    locator locate_all(specs_, parse_count("--partitions", partitions_));
    if (many) {
      print_each(locate_all);
    } else {
      const key_type type = input_.options().type.value_or(key_type::string);
      const std::string key = key_ ? serialize_key(*key_, type) : "";
      const auto report = all_clients ? clients_text : where_text;
      print((json_ ? where_json : report)(locate_all(key_ ? key_view(key) : key_view())));
    }
    locate_all.throw_if_any_failed();
    return exit_done;
  }

 private:
  void print_each(locator& locate_all) const {
    const auto keys = input_.open();
    for (key_batch batch; keys->next(batch);) {
      std::string lines;
      for (const key_view key : batch.keys) {
        for (const location& place : locate_all(key)) lines += partition_text(place) + '\t';
        lines.back() = '\n';
      }
      print(lines);
    }
    keys->finish();
    tell_notes(keys->notes());
  }

  input_flags input_;
  std::optional<std::string> key_;
  std::string partitions_;
  std::vector<std::string> specs_;
  bool null_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> where_command() { return std::make_unique<locate_key>(); }

}  // namespace keyway
