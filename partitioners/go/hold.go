// This file has the hold, which keeps a producer on the old partition count until a set time.

package keyway

import (
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
)

// time.Parse alone would also take a one-digit hour, a decimal comma and an offset of 24 hours.
var holdTime = regexp.MustCompile(
	`^(\d{4}-\d\d-\d\dT\d\d:\d\d)(:\d\d(?:\.\d{1,9})?)?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$`)

type holdTerms struct {
	count     int
	endMillis int64
}

func parseHold(text string) (holdTerms, error) {
	countText, timeText, hasMark := strings.Cut(text, "@")
	count, isValid := numberIn(countText, 1, maxCount)
	if !hasMark || !isValid {
		return holdTerms{}, fmt.Errorf(
			"write COUNT@TIME, as in 12@2027-01-15T03:00:00Z, with a count from 1 to %d", maxCount)
	}
	if fields := holdTime.FindStringSubmatch(timeText); fields != nil {
		minute, seconds, zone := fields[1], fields[2], fields[3]
		if seconds == "" {
			seconds = ":00"
		}
		if end, err := time.Parse(time.RFC3339, minute+seconds+zone); err == nil {
			return holdTerms{count: int(count), endMillis: end.UnixMilli()}, nil
		}
	}
	return holdTerms{}, errors.New(
		"give a time with its zone, as in 2027-01-15T03:00:00Z or 2027-01-15T04:00:00+01:00")
}

// Goroutines may share a hold, because its flags only ever change from false to true.
type hold struct {
	holdTerms
	topic           string
	isOver          atomic.Bool
	hasCheckedCount atomic.Bool
}

func (h *hold) isRunning() bool {
	if h.isOver.Load() {
		return false
	}
	if time.Now().UnixMilli() < h.endMillis {
		return true
	}
	h.isOver.Store(true)
	return false
}

func (h *hold) apply(count int) int {
	if h.hasCheckedCount.Load() {
		return count
	}
	if h.isRunning() {
		return min(count, h.count)
	}
	if !h.hasCheckedCount.Swap(true) && count <= h.count {
		slog.Warn("keyway: the hold has ended, but this producer sees no new partitions, so it "+
			"keeps using the old partition count. If the growth was cancelled, remove the hold",
			"topic", h.topic)
	}
	return count
}
