#include "placement/placement_json.hpp"

#include "base/encoding.hpp"
#include "base/unicode.hpp"

namespace keyway {

json partition_or_null(std::optional<partition_id> partition) {
  return partition ? json(partition->value()) : json();
}

json hot_key_fields(const std::vector<hot_key>& keys, bool weighs_bytes) {
  json list = json::array();
  for (const hot_key& hot : keys) {
    json& entry = list.emplace_back(json{{"key", hot.key}, {"records", hot.size.records}});
    if (weighs_bytes) entry["bytes"] = hot.size.load;
    if (!is_utf8(hot.key)) entry["key_hex"] = to_hex(hot.key);
    if (!hot.decoded.empty()) entry["decoded"] = json::parse(hot.decoded);
  }
  return list;
}

json stream_fields(const stream_summary& stream) {
  json fields{{"records", stream.total.records},
              {"null_keys", stream.keyless.records},
              {"distinct_keys", stream.distinct_keys}};
  if (stream.weighs_bytes) fields["bytes"] = stream.total.load;
  fields["hottest_keys"] = hot_key_fields(stream.hottest, stream.weighs_bytes);
  return fields;
}

json load_fields(const std::string& partitioner, const placement& row) {
  json fields{{"partitioner", partitioner},
              {"partitions", row.count().value()},
              {"records_per_partition", row.records_per_partition},
              {"busiest_over_mean", row.busiest_over_mean()},
              {"empty_partitions", row.empty_partitions()}};
  if (!row.bytes_per_partition.empty()) fields["bytes_per_partition"] = row.bytes_per_partition;
  return fields;
}

json row_fields(const std::string& partitioner, const placement& row,
                std::optional<partition_count> start) {
  json fields = load_fields(partitioner, row);
  json& homes = fields["hottest_key_partitions"] = json::array();
  for (const auto& home : row.hottest_keys) homes.push_back(partition_or_null(home));
  if (!start) return fields;
  fields["moved_keys"] = row.moved ? json(row.moved->keys) : json();
  fields["moved_records"] = row.moved ? json(row.moved->records) : json();
  fields["moved_keys_between_old"] = row.moved ? json(row.moved->keys_between_old) : json();
  fields["least_moved_share"] = least_moved_share(*start, row.count());
  return fields;
}

}  // namespace keyway
