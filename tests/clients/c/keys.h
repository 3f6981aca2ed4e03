// Reads key files, for the C and C++ drivers.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct key {
  const char* data;  // NULL for a null key; otherwise points into `line`
  size_t size;
  char line[8192];
};

static inline int hex_digit(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static inline bool read_key(FILE* file, struct key* key) {
  char* line = key->line;
  if (!fgets(line, sizeof key->line, file)) return false;
  key->data = line[0] == '-' ? NULL : line;
  key->size = key->data ? strlen(line) / 2 : 0;
  for (size_t i = 0; i < key->size; ++i) {
    line[i] = (char)(hex_digit(line[2 * i]) * 16 + hex_digit(line[2 * i + 1]));
  }
  return true;
}
