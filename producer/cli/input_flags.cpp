#include "cli/input_flags.hpp"

#include <array>

#include "cli/values.hpp"
#include "keys/open.hpp"

namespace keyway {

argument input_flags::keys_argument() {
  return repeated("KEYS", "", inputs_,
                  "A file with one key on each line, - for standard input, or a generator such as "
                  "gen:zipf:keys=1e5,records=1e6,s=1.1,seed=1 (also uniform, sequence, uuid, null)")
      .required();
}

std::vector<argument> input_flags::arguments() {
  return {single("--key-type", "TYPE", key_type_,
                 "How the producer serialises keys: string (default), int32, int64 or uuid; or hex "
                 "or base64 for raw bytes"),
          single("--blank-lines", "skip|null|empty", blank_lines_,
                 "What a blank line stands for: nothing (default), a null key or an empty key")};
}

input_options input_flags::options() const {
  constexpr std::array<std::string_view, 3> blank_line_names{"skip", "null", "empty"};
  input_options options;
  if (blank_lines_) {
    options.blanks =
        static_cast<blank_lines>(parse_choice("--blank-lines", *blank_lines_, blank_line_names));
  }
  if (key_type_) {
    options.type = static_cast<key_type>(parse_choice("--key-type", *key_type_, key_type_names));
  }
  return options;
}

std::unique_ptr<key_source> input_flags::open(bool with_sizes) const {
  input_options chosen = options();
  chosen.with_sizes = with_sizes;
  return open_keys(inputs_, chosen);
}

}  // namespace keyway
