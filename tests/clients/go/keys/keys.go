// Package keys reads key files.
package keys

import (
	"bufio"
	"encoding/hex"
	"io"
)

// Read returns nil for a null key, and a slice that is not nil for an empty one.
func Read(file io.Reader) ([][]byte, error) {
	var keys [][]byte
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if lines.Text() == "-" {
			keys = append(keys, nil)
			continue
		}
		key, err := hex.AppendDecode([]byte{}, lines.Bytes())
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, lines.Err()
}
