// Reads --client, which names the clients whose producer config a command prints.
#pragma once

#include "cli/command.hpp"
#include "loader/clients.hpp"

namespace keyway {

[[nodiscard]] argument client_argument(client_list& clients);

}  // namespace keyway
