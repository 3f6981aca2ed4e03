// Holds a scan's field conditions, and what the schemas and records so far have shown about them.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <vector>

#include "decode/field_condition.hpp"

namespace keyway {

// Threads: any, concurrently.
class field_log {
 public:
  explicit field_log(std::vector<field_condition> conditions)
      : conditions_(std::move(conditions)),
        findings_(conditions_.size(), field_finding::absent),
        are_deferred_(conditions_.size()) {}

  [[nodiscard]] const std::vector<field_condition>& conditions() const noexcept {
    return conditions_;
  }

  void note(std::size_t condition, field_finding finding);
  // Only the records can show whether this field exists, as when it would be inside a string.
  void defer(std::size_t condition);
  void note_schema(std::vector<std::string> paths);
  void note_json() noexcept { set_once(met_json_); }
  void note_tested_record() noexcept { set_once(tested_record_); }
  void note_encrypted(const std::string& tags);

  [[nodiscard]] std::vector<field_finding> findings() const;
  // Returns true if all data so far had a schema, and the schemas decide whether the field exists.
  [[nodiscard]] bool is_proven(std::size_t condition) const;
  [[nodiscard]] std::vector<std::string> known_paths() const;
  // Returns the tags of the fields that some schema encrypts.
  [[nodiscard]] std::vector<std::string> encrypted_tags() const;

 private:
  static void set_once(std::atomic<bool>& flag) noexcept {
    if (!flag.load(std::memory_order_relaxed)) flag = true;
  }

  std::vector<field_condition> conditions_;
  std::atomic<bool> met_json_ = false;
  std::atomic<bool> tested_record_ = false;

  mutable std::mutex mutex_;
  std::vector<field_finding> findings_;
  std::vector<bool> are_deferred_;
  std::optional<std::vector<std::string>> known_paths_;
  std::set<std::string> encrypted_tags_;
};

}  // namespace keyway
