#include "keys/csv.hpp"

#include <algorithm>

namespace keyway {
namespace {

bool starts_escape(std::string_view text, std::size_t at, quoting quotes) noexcept {
  if (at + 1 >= text.size()) return false;
  if (quotes == quoting::doubled) return text[at] == '"' && text[at + 1] == '"';
  return text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\');
}

byte_finder quote_finder(std::string_view text, quoting quotes) noexcept {
  return {text, '"', quotes == quoting::doubled ? '"' : '\\'};
}

// Returns the position of the quote that closes the quote at `open`, or else the text's size.
std::size_t closing_quote(std::string_view text, byte_finder& finder, std::size_t open,
                          quoting quotes, bool& escaped) noexcept {
  for (std::size_t at = finder.from(open + 1); at < text.size(); at = finder.from(at + 1)) {
    if (starts_escape(text, at, quotes)) {
      escaped = true;
      ++at;
    } else if (text[at] == '"') {
      return at;
    }
  }
  return text.size();
}

bool starts_cell(std::string_view text, std::size_t at, const csv_dialect& dialect) noexcept {
  if (at == 0 || text[at - 1] == '\n' || text[at - 1] == dialect.separator) return true;
  return dialect.spaced && at >= 2 && text[at - 1] == ' ' && text[at - 2] == dialect.separator;
}

// Where a long separator ends depends on all that comes before it, so each row is split.
std::size_t whole_split_rows(std::string_view text, const csv_dialect& dialect) {
  std::size_t whole = 0;
  csv_row row;
  for (csv_rows rows(text, dialect); rows.next(row) && row.has_line_end;) whole += row.text.size();
  return whole;
}

}  // namespace

csv_rows::csv_rows(std::string_view text, const csv_dialect& dialect) noexcept
    : text_(text),
      dialect_(&dialect),
      cell_ends_(text, dialect.separator, '\n'),
      quotes_(quote_finder(text, dialect.quotes)) {}

bool csv_rows::next(csv_row& row) {
  if (at_ >= text_.size()) return false;
  row.fault = nullptr;
  if (dialect_->spaced || !dialect_->more.empty() || !split_plain(row)) split_any(row);
  at_ += row.text.size();
  return true;
}

bool csv_rows::split_plain(csv_row& row) const {
  row.cells.clear();
  const std::string_view text = text_;
  const char* start = &text[at_];
  for (std::size_t block = at_; block < text.size(); block += mask_bytes) {
    const byte_masks masks(text, block);
    const std::uint64_t stops = masks.of('\n', '"');
    const char* const first = &text[block];
    std::uint64_t ends = masks.of(dialect_->separator) & (stops - 1) & ~stops;
    for (; ends != 0; ends &= ends - 1) {
      const char* const end = first + first_bit(ends);
      row.cells.emplace_back().text = {start, end};
      start = end + 1;
    }
    if (stops == 0) continue;
    const char* const end = first + first_bit(stops);
    if (*end == '"') break;
    row.cells.emplace_back().text = {start, end > start && end[-1] == '\r' ? end - 1 : end};
    row.text = {&text[at_], end + 1};
    row.has_line_end = true;
    return true;
  }
  return false;
}

[[gnu::flatten, gnu::noinline]] void csv_rows::split_any(csv_row& row) {
  // The compiler keeps locals in registers, although the stores to `row` might alias members.
  const std::string_view text = text_;
  const std::string_view more = dialect_->more;
  byte_finder cell_ends = cell_ends_;
  row.cells.clear();
  for (std::size_t at = at_;;) {
    csv_cell& cell = row.cells.emplace_back();
    if (at < text.size() && text[at] == '"' && dialect_->quotes != quoting::none) {
      const std::size_t close = closing_quote(text, quotes_, at, dialect_->quotes, cell.escaped);
      if (close == text.size()) {
        row.fault = "a quote is never closed: close it, or give --quotes none if quotes are text";
      }
      cell.text = text.substr(at + 1, close - at - 1);
      cell.quoted = true;
      at = std::min(close + 1, text.size());
    }
    const std::size_t start = at;
    at = cell_ends.from(at);
    while (!more.empty() && at < text.size() && text[at] != '\n' &&
           !text.substr(at + 1).starts_with(more))
      at = cell_ends.from(at + 1);
    const bool is_last = at == text.size() || text[at] == '\n';
    std::string_view bare(text.data() + start, at - start);
    if (is_last && bare.ends_with('\r')) bare.remove_suffix(1);
    if (!cell.quoted) {
      cell.text = bare;
    } else if (!bare.empty() && bare.find_first_not_of(' ') != std::string_view::npos) {
      row.fault =
          "text follows a closing quote: double each quote inside a field, or give --quotes "
          "backslash or --quotes none";
    }
    ++at;
    if (is_last) {
      row.text = text.substr(at_, at - at_);
      row.has_line_end = at <= text.size();
      cell_ends_ = cell_ends;
      return;
    }
    at += more.size();
    if (dialect_->spaced && at < text.size() && text[at] == ' ') ++at;
  }
}

std::size_t whole_csv_rows(std::string_view text, const csv_dialect& dialect) {
  if (dialect.quotes == quoting::none) return text.rfind('\n') + 1;
  if (!dialect.more.empty()) return whole_split_rows(text, dialect);
  byte_finder quotes = quote_finder(text, dialect.quotes);
  std::size_t whole = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t quote = std::min(text.find('"', at), text.size());
    const std::size_t newline = text.substr(at, quote - at).rfind('\n');
    if (newline != std::string_view::npos) whole = at + newline + 1;
    bool escaped = false;
    const bool opens = quote < text.size() && starts_cell(text, quote, dialect);
    at = (opens ? closing_quote(text, quotes, quote, dialect.quotes, escaped) : quote) + 1;
  }
  return whole;
}

std::string unescape(const csv_cell& cell, quoting quotes) {
  std::string text;
  text.reserve(cell.text.size());
  for (std::size_t at = 0; at < cell.text.size(); ++at) {
    if (cell.escaped && starts_escape(cell.text, at, quotes)) ++at;
    text += cell.text[at];
  }
  return text;
}

}  // namespace keyway
