// This file has the helpers that the readers of options share.

package keyway

import (
	"slices"
	"strconv"
	"strings"
)

const maxCount = 2_000_000

// numberIn reads ASCII digits, with no sign and no spaces.
func numberIn(text string, lowest, highest uint32) (uint32, bool) {
	number, err := strconv.ParseUint(text, 10, 32)
	return uint32(number), err == nil && lowest <= uint32(number) && uint32(number) <= highest
}

func cutLast(text, separator string) (before, after string, found bool) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return text, "", false
	}
	return text[:at], text[at+len(separator):], true
}

// sortedKeys gives a map an order, so that the same properties always get the same error.
func sortedKeys[Value any](byName map[string]Value) []string {
	names := make([]string, 0, len(byName))
	for name := range byName {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
