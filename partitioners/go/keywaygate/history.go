// This file parses the state topic's records. It does no I/O.

package keywaygate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	errDamaged      = errors.New("is damaged")
	errLaterVersion = errors.New("was written by a later version of keyway: upgrade keyway")

	phases    = []string{"pending", "adding", "added", "sealed", "aborted", "released"}
	idPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{22}$`)
)

// growth is one partition increase, as its latest record describes it.
type growth struct {
	// offset is the record's offset in the state topic.
	offset, follows int64
	phase           string
	// from is the first new partition, which equals the old partition count.
	from    int32
	barrier []int64
	topicID string
}

// isOfAnother reports whether the topic was recreated: both ids are known, and they differ.
func (g growth) isOfAnother(topicID string) bool {
	return isKnownID(g.topicID) && isKnownID(topicID) && g.topicID != topicID
}

func isKnownID(text string) bool {
	return idPattern.MatchString(text) && strings.Trim(text, "A") != ""
}

// History is one topic's growths, built from its records up to the first that cannot be parsed.
// The zero value has no records.
type History struct {
	growths []growth
	head    int64
	hasHead bool
	fault   error
}

// Apply adds one of the topic's records. Records must come in offset order.
func (h *History) Apply(offset int64, record string) {
	if !strings.HasPrefix(record, "v=") || h.fault != nil {
		return
	}
	latest, err := parseGrowth(offset, record)
	if err != nil {
		h.fault = fmt.Errorf("the record at offset %d %w", offset, err)
		return
	}
	// If two writers saw the same state, only the first writer's record counts.
	if h.hasHead && latest.follows != h.head {
		return
	}
	h.head, h.hasHead = offset, true
	h.growths = slices.DeleteFunc(h.growths, func(each growth) bool { return each.from >= latest.from })
	if latest.phase != "aborted" {
		h.growths = append(h.growths, latest)
	}
	if latest.phase == "released" {
		for at := range h.growths {
			h.growths[at].phase = "released"
		}
	}
}

func parseGrowth(offset int64, record string) (growth, error) {
	fields := map[string]string{}
	for _, field := range strings.Split(record, " ") {
		name, value, _ := strings.Cut(field, "=")
		if _, isRepeated := fields[name]; !isRepeated {
			fields[name] = value
		}
	}
	if fields["v"] != "1" {
		return growth{}, errLaterVersion
	}
	areNumbers := true
	number := func(text string, bits int) int64 {
		value, err := strconv.ParseInt(text, 10, bits)
		areNumbers = areNumbers && err == nil && text[0] != '+'
		return value
	}
	parsed := growth{
		offset:  offset,
		follows: number(fields["follows"], 64),
		phase:   fields["phase"],
		from:    int32(number(fields["from"], 32)),
		topicID: fields["id"],
	}
	to := int32(number(fields["to"], 32))
	if listed := fields["barrier"]; listed != "" {
		for _, each := range strings.Split(strings.TrimSuffix(listed, ","), ",") {
			parsed.barrier = append(parsed.barrier, number(each, 64))
		}
	}
	if !areNumbers || !slices.Contains(phases, parsed.phase) || parsed.from < 1 || to <= parsed.from ||
		parsed.phase == "sealed" && len(parsed.barrier) != int(parsed.from) {
		return growth{}, errDamaged
	}
	return parsed, nil
}
