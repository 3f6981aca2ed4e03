#include "keys/file_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/plain_text.hpp"

namespace keyway {
namespace {

using namespace std::string_view_literals;

struct foreign_format {
  std::string_view magic;
  const char* name;
  const char* remedy;
  std::size_t offset = 0;
};

constexpr const char* export_with_duckdb =
    "export the keys as CSV, for example with duckdb -csv -c \"SELECT key FROM 'FILE'\"";

// Each magic number is so long or unusual that no list of keys starts with it.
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

}  // namespace

void refuse_foreign(std::string_view start) {
  for (const foreign_format& each : foreign_formats) {
    if (start.substr(std::min(each.offset, start.size())).starts_with(each.magic)) {
      throw std::invalid_argument(
          fmt::format("this is {}, which keyway does not read: {}", each.name, each.remedy));
    }
  }
}

// In UTF-16, nearly all zero bytes are at even offsets or at odd offsets. One of them is the other
// half of the first line end.
const char* unmarked_utf16(std::string_view start) {
  const std::size_t line_end = start.find_first_of("\r\n");
  if (marked_utf16(start) != nullptr || line_end == std::string_view::npos) return nullptr;
  const std::size_t partner = line_end ^ 1U;
  if (partner >= start.size() || start[partner] != '\0') return nullptr;
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < start.size(); ++at) zeros[at % 2] += start[at] == '\0' ? 1U : 0U;
  if (zeros[partner % 2] < std::max(start.size() / 8, 10 * zeros[line_end % 2])) return nullptr;
  return partner % 2 == 1 ? "UTF-16LE" : "UTF-16BE";
}

}  // namespace keyway
