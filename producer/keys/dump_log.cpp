// Reads the output of kafka-dump-log --print-data-log.
#include "base/text.hpp"
#include "keys/formats.hpp"
#include "keys/lines.hpp"

namespace keyway {
namespace {

constexpr std::string_view record_start = "| offset: ";

std::string_view value_of_label(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return {};
  line.remove_prefix(at + label.size());
  return line.substr(0, line.find(' '));
}

// The tool prints a key as UTF-8 text. So a key that is not as long as its keySize was changed.
std::optional<row_fields> dumped_fields(std::string_view line) {
  constexpr std::string_view key_label = "] key: ";
  const auto key_size = number_in<std::int32_t>(value_of_label(line, " keySize: "));
  const auto value_size = number_in<std::int32_t>(value_of_label(line, " valueSize: "));
  if (!key_size || !value_size) return std::nullopt;
  row_fields fields{.key = {},
                    .state = key_state::null,
                    .value_size = static_cast<std::uint64_t>(std::max(*value_size, 0))};
  if (*key_size < 0) return fields;
  const std::size_t label = line.find(key_label);
  if (label == std::string_view::npos) return std::nullopt;
  const std::string_view rest = line.substr(label + key_label.size());
  fields.key = rest.substr(0, static_cast<std::size_t>(*key_size));
  fields.state = key_state::text;
  const std::string_view after = rest.substr(fields.key.size());
  const bool is_whole =
      std::ssize(fields.key) == *key_size && (after.empty() || after.starts_with(" payload:"));
  return is_whole ? std::optional(fields) : std::nullopt;
}

class dumped_records final : public record_format {
 public:
  using record_format::record_format;

 private:
  std::uint64_t read(std::string_view rows, row_sink& sink) override {
    for_each_line(rows, [&](std::string_view line) {
      // The other lines describe files, batches and transaction markers, or continue a value.
      if (!line.starts_with(record_start) || line.find("] endTxnMarker: ") != line.npos) return;
      if (const auto fields = dumped_fields(line)) {
        sink.add(line, *fields);
      } else {
        sink.reject(line,
                    "the line lacks a key of keySize bytes: dump with --print-data-log, or export "
                    "binary keys with kcat -f '%K %k\\n'");
      }
    });
    return count_newlines(rows);
  }
};

}  // namespace

bool is_dump_log_line(std::string_view line) {
  return (line.starts_with(record_start) && line.find(" keySize: ") != std::string_view::npos) ||
         (line.starts_with("baseOffset: ") && line.find(" lastOffset: ") != std::string_view::npos);
}

format_reader dump_log_format(const input_options& options) {
  return std::make_unique<dumped_records>(
      options, form_habits{.form = input_format::dump_log, .key_place = "each key after \"key:\""});
}

}  // namespace keyway
