// Checks the user's options against a plugin's table of options.
#pragma once

#include <keyway/plugin.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

// Maps each option's name to its value.
using settings = std::map<std::string, std::string, std::less<>>;

// The table has the plugin's own options and `hold`, which the host applies for any plugin.
class option_table {
 public:
  explicit option_table(const keyway_plugin& plugin);

  [[nodiscard]] const std::vector<keyway_option>& rows() const noexcept { return rows_; }
  // Returns false if the plugin has its own option named `hold`.
  [[nodiscard]] bool host_applies_hold() const noexcept { return host_applies_hold_; }

  // Returns the option's row, or throws std::invalid_argument with the cause and the remedy.
  const keyway_option& check(std::string_view name, const std::string& value) const;

 private:
  [[nodiscard]] const keyway_option& find(std::string_view name) const;

  std::string_view plugin_name_;
  std::vector<keyway_option> rows_;
  bool host_applies_hold_ = true;
};

}  // namespace keyway
