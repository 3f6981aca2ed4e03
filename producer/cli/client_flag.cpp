#include "cli/client_flag.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/values.hpp"
#include "options/option_text.hpp"

namespace keyway {

argument client_argument(client_list& clients) {
  std::vector<std::string_view> names(kafka_clients.size());
  std::ranges::transform(kafka_clients, names.begin(), &kafka_client::name);
  const auto take = [&clients, names](const std::string& text) {
    for (const std::string_view name : split(text, ',')) {
      const kafka_client* client = &kafka_clients.at(parse_choice("--client", name, names));
      if (std::ranges::find(clients, client) == clients.end()) clients.push_back(client);
    }
  };
  return {.names = "--client",
          .value_name = "NAME",
          .help = fmt::format("Print the producer config for this client (default: librdkafka and "
                              "java); may be repeated. The clients are {}",
                              fmt::join(names, ", ")),
          .take = take,
          .repeats = true,
          .choices = {names.begin(), names.end()}};
}

}  // namespace keyway
