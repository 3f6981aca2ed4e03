#include "commands/partitioners/report.hpp"

#include <fmt/format.h>

#include <map>

#include "base/json.hpp"
#include "base/text.hpp"
#include "loader/spec.hpp"
#include "options/option_table.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

std::string shown(const char* text) { return printable(text == nullptr ? "" : text); }

std::string values_of(const keyway_option& row) {
  std::string text;
  if (row.kind == KEYWAY_OPTION_INTEGER) text = fmt::format(" From {} to {}.", row.min, row.max);
  if (row.kind == KEYWAY_OPTION_CHOICE)
    text = fmt::format(" One of {}.", fmt::join(split(shown(row.choices), '|'), ", "));
  return (row.flags & KEYWAY_OPTION_REQUIRED) != 0 ? text + " Required." : text;
}

json text_or_null(const char* text) { return text == nullptr ? json() : json(text); }

json option_fields(const keyway_option& row) {
  json fields{{"name", row.name},
              {"help", text_or_null(row.help)},
              {"default", text_or_null(row.default_value)},
              {"required", (row.flags & KEYWAY_OPTION_REQUIRED) != 0},
              {"type", "text"}};
  if (row.kind == KEYWAY_OPTION_INTEGER) {
    fields.update({{"type", "integer"}, {"min", row.min}, {"max", row.max}});
  }
  if (row.kind == KEYWAY_OPTION_CHOICE && row.choices != nullptr) {
    fields.update({{"type", "choice"}, {"choices", split(row.choices, '|')}});
  }
  return fields;
}

}  // namespace

std::string catalog_text(std::span<const catalog_entry> entries) {
  std::string text;
  std::map<std::string, std::string> described_under;
  for (const catalog_entry& entry : entries) {
    const keyway_plugin& plugin = entry.loaded.plugin();
    text += fmt::format("{}  {}\n{}", printable(entry.name), printable(entry.loaded.path()),
                        paragraph(shown(plugin.summary), 2));
    const option_table options(plugin);
    for (const keyway_option& row : options.rows()) {
      const std::string name =
          shown(row.name) + (row.default_value == nullptr ? "" : "=" + shown(row.default_value));
      const std::string help = shown(row.help) + values_of(row);
      const auto [first, is_new] = described_under.emplace(name + help, printable(entry.name));
      text += is_new ? fmt::format("    {}\n{}", name, paragraph(help, 8))
                     : fmt::format("    {} (described under {})\n", name, first->second);
    }
    text += '\n';
  }
  std::string names;
  for (const short_name& alias : short_names())
    names.append(names.empty() ? "" : ", ").append(alias.name);
  return text + paragraph(
                    "A spec is NAME[:option=value,...], and NAME may be a library's path. "
                    "Each of these names is short for the hash partitioner with that function or "
                    "client: " +
                    names + ".");
}

std::string catalog_json(std::span<const catalog_entry> entries) {
  json rows = json::array();
  for (const catalog_entry& entry : entries) {
    json options = json::array();
    const option_table table(entry.loaded.plugin());
    for (const keyway_option& row : table.rows()) options.push_back(option_fields(row));
    rows.push_back({{"name", entry.name},
                    {"path", entry.loaded.path()},
                    {"summary", text_or_null(entry.loaded.plugin().summary)},
                    {"options", options}});
  }
  return dump({{"partitioners", rows}});
}

}  // namespace keyway
