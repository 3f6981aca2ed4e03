#include "decode/field_log.hpp"

#include <algorithm>

namespace keyway {

void field_log::note(std::size_t condition, field_finding finding) {
  const std::lock_guard lock(mutex_);
  findings_.at(condition) = std::max(findings_.at(condition), finding);
}

void field_log::defer(std::size_t condition) {
  const std::lock_guard lock(mutex_);
  are_deferred_.at(condition) = true;
}

void field_log::note_schema(std::vector<std::string> paths) {
  const std::lock_guard lock(mutex_);
  known_paths_ = std::move(paths);
}

void field_log::note_encrypted(const std::string& tags) {
  const std::lock_guard lock(mutex_);
  encrypted_tags_.insert(tags);
}

std::vector<field_finding> field_log::findings() const {
  const std::lock_guard lock(mutex_);
  return findings_;
}

bool field_log::is_proven(std::size_t condition) const {
  const std::lock_guard lock(mutex_);
  return known_paths_ && !met_json_ && (tested_record_ || !are_deferred_.at(condition));
}

std::vector<std::string> field_log::known_paths() const {
  const std::lock_guard lock(mutex_);
  return known_paths_.value_or(std::vector<std::string>());
}

std::vector<std::string> field_log::encrypted_tags() const {
  const std::lock_guard lock(mutex_);
  return {encrypted_tags_.begin(), encrypted_tags_.end()};
}

}  // namespace keyway
