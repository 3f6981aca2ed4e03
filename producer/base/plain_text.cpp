#include "base/plain_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/decompress.hpp"
#include "base/unicode.hpp"

namespace keyway {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t sample_size = 64U << 10U;

struct foreign_format {
  std::string_view magic;
  const char* name;
  const char* remedy;
  std::size_t offset = 0;
};

constexpr const char* export_with_duckdb =
    "export the keys as CSV, for example with duckdb -csv -c \"SELECT key FROM 'FILE'\"";

// Each magic is long or odd enough that no list of keys starts with it.
constexpr std::array<foreign_format, 15> foreign_formats{{
    {"PK\3\4", "a zip archive or an xlsx workbook",
     "save the sheet as CSV, or pipe the archive in through unzip -p"},
    {"\xd0\xcf\x11\xe0", "an xls workbook", "save the sheet as CSV"},
    {"PAR1\x15", "Parquet", export_with_duckdb},
    {"ARROW1\0"sv, "an Arrow file", "export the keys as CSV"},
    {"Obj\1", "an Avro container", "pipe it in through avro-tools tojson, and give --key-field"},
    {"SQLite format 3\0"sv, "an SQLite database", "export the keys with sqlite3 -csv -header"},
    {"1AY&SY", "compressed with bzip2", "pipe it in through bzip2 -dc", 4},
    {"\3757zXZ", "compressed with xz", "pipe it in through xz -dc"},
    {"\x04\x22\x4d\x18", "compressed with LZ4", "pipe it in through lz4 -dc"},
    {"\xff\6\0\0sNaPpY"sv, "compressed with Snappy", "decompress it first"},
    {"7z\xbc\xaf", "a 7z archive", "extract it first"},
    {"ustar\0"sv, "a tar archive", "extract it first", 257},
    {"ustar  \0"sv, "a tar archive", "extract it first", 257},
    {"\xff\xfe\0\0"sv, "UTF-32 text", "pipe it in through iconv -f UTF-32 -t UTF-8"},
    {"\0\0\xfe\xff"sv, "UTF-32 text", "pipe it in through iconv -f UTF-32 -t UTF-8"},
}};

void refuse_foreign(std::string_view start) {
  for (const foreign_format& each : foreign_formats) {
    if (start.substr(std::min(each.offset, start.size())).starts_with(each.magic)) {
      throw std::invalid_argument(
          fmt::format("this is {}, which keyway does not read: {}", each.name, each.remedy));
    }
  }
}

bool is_zstd(std::string_view start) {
  const bool skippable_frame =
      !start.empty() && (start[0] & 0xf0) == 0x50 && start.substr(1).starts_with("\x2a\x4d\x18");
  return skippable_frame || start.starts_with("\x28\xb5\x2f\xfd");
}

std::optional<std::endian> utf16_order(std::string_view start) {
  if (start.starts_with("\xff\xfe")) return std::endian::little;
  if (start.starts_with("\xfe\xff")) return std::endian::big;
  // With no mark, it shows in zeros that are all on one side, the first line end's among them.
  const std::size_t line_end = start.find_first_of("\r\n");
  if (line_end == std::string_view::npos) return std::nullopt;
  const std::size_t partner = line_end ^ 1U;
  if (partner >= start.size() || start[partner] != '\0') return std::nullopt;
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < start.size(); ++at) zeros[at % 2] += start[at] == '\0' ? 1U : 0U;
  if (zeros[partner % 2] < std::max(start.size() / 8, 10 * zeros[line_end % 2])) {
    return std::nullopt;
  }
  return partner % 2 == 1 ? std::endian::little : std::endian::big;
}

class cr_source final : public byte_source {
 public:
  explicit cr_source(std::unique_ptr<byte_source> text) : text_(std::move(text)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t got = text_->read(buffer);
    std::ranges::replace(buffer.first(got), '\r', '\n');
    return got;
  }

  [[nodiscard]] double progress() const noexcept override { return text_->progress(); }

 private:
  std::unique_ptr<byte_source> text_;
};

// A few LFs may be inside cells, or have been added at the end.
bool ends_lines_with_cr(std::string_view start) {
  return start.find("\r\n") == std::string_view::npos &&
         std::ranges::count(start, '\r') > 2 * std::ranges::count(start, '\n');
}

sampled_text take_sample(std::unique_ptr<byte_source> source) {
  constexpr std::size_t largest_sample = 64 * sample_size;
  const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
  sampled_text text{.start = {}, .rest = std::move(source)};
  do {
    const std::size_t wanted = std::max(sample_size, text.start.size());
    const std::string more = read_some(*text.rest, wanted);
    text.start += more;
    if (more.size() < wanted) text.rest.reset();
  } while (text.rest && text.start.size() < largest_sample &&
           std::ranges::count_if(text.start, is_line_end) < 16);
  return text;
}

std::unique_ptr<byte_source> rejoined(sampled_text& text) {
  return prepend(std::move(text.start), std::move(text.rest));
}

}  // namespace

sampled_text plain_text(std::unique_ptr<byte_source> file) {
  sampled_text text = take_sample(std::move(file));
  for (int layers = 0; text.start.starts_with("\x1f\x8b") || is_zstd(text.start); ++layers) {
    if (layers == 2) throw std::invalid_argument("it is compressed three times: decompress it");
    const auto unpack = is_zstd(text.start) ? from_zstd : from_gzip;
    text = take_sample(unpack(rejoined(text)));
  }
  refuse_foreign(text.start);
  if (const auto order = utf16_order(text.start)) {
    text = take_sample(from_utf16(rejoined(text), *order));
  }
  if (ends_lines_with_cr(text.start)) {
    text = take_sample(std::make_unique<cr_source>(rejoined(text)));
  }
  if (text.start.starts_with("\xef\xbb\xbf")) text.start.erase(0, 3);
  return text;
}

}  // namespace keyway
