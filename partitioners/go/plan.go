// This file reads the text of the steps option.

package keyway

import (
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
)

const (
	maxPlanLength = 65_536
	maxSteps      = 64
)

var moveText = regexp.MustCompile(`^(\d+)s(\d+)(?:-(\d+))?p(\d+)$`)

// A plan holds a topic's balanced growths, and names the mapping that they start from.
type plan struct {
	function string
	base     uint32
	steps    []step
}

func parsePlan(text string) (plan, error) {
	if len(text) > maxPlanLength {
		return plan{}, fmt.Errorf("it has over %d characters", maxPlanLength)
	}
	if !strings.HasPrefix(text, "v1.") {
		return plan{}, errors.New("it does not start with v1, so it is damaged or needs a later keyway")
	}
	body, checksum, _ := cutLast(text, "_")
	if checksum != fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(body))) {
		return plan{}, errors.New("its checksum does not match, so it is damaged or was cut short")
	}
	parts := strings.Split(strings.TrimPrefix(body, "v1."), "_")
	heading, stepTexts := parts[0], parts[1:]
	if len(stepTexts) < 1 || len(stepTexts) > maxSteps {
		return plan{}, fmt.Errorf("it must have from 1 to %d steps", maxSteps)
	}
	function, baseText, _ := strings.Cut(heading, ".")
	base, isValid := numberIn(baseText, 1, maxCount)
	if !isValid {
		return plan{}, errors.New("its base is damaged")
	}
	parsed, reached := plan{function: function, base: base}, base
	for _, stepText := range stepTexts {
		next, err := parseStep(stepText, reached)
		if err != nil {
			return plan{}, err
		}
		parsed.steps, reached = append(parsed.steps, next), next.to
	}
	return parsed, nil
}

func parseStep(text string, reached uint32) (step, error) {
	parts := strings.Split(text, ".")
	fromText, toText, _ := strings.Cut(parts[0], "-")
	counts, err := parseNumbers(fromText, toText)
	if err != nil {
		return step{}, err
	}
	from, to := counts[0], counts[1]
	if from < reached || to <= from {
		return step{}, errors.New("its steps do not rise from its base")
	}
	var moves []move
	var firstFree uint64
	for _, part := range parts[1:] {
		next, err := parseMove(part, from, to, firstFree)
		if err != nil {
			return step{}, err
		}
		moves, firstFree = append(moves, next), next.last+1
	}
	return newStep(from, to, moves), nil
}

func parseMove(text string, from, to uint32, firstFree uint64) (move, error) {
	fields := moveText.FindStringSubmatch(text)
	if fields == nil {
		return move{}, errors.New("a step in it is damaged")
	}
	if fields[3] == "" {
		fields[3] = fields[2]
	}
	numbers, err := parseNumbers(fields[1:]...)
	if err != nil {
		return move{}, err
	}
	source, first, last, target := numbers[0], numbers[1], numbers[2], numbers[3]
	switch {
	case target < from:
		return move{}, errors.New("it would move keys between old partitions")
	case source >= from || target >= to:
		return move{}, errors.New("a step in it names a partition outside that step")
	case last < first || last >= 1<<slotBits || position(source, first) < firstFree:
		return move{}, errors.New("its slots overlap, or are out of range or out of order")
	}
	return move{position(source, first), position(source, last), target}, nil
}

func parseNumbers(texts ...string) ([]uint32, error) {
	numbers := make([]uint32, len(texts))
	for at, text := range texts {
		var isValid bool
		if numbers[at], isValid = numberIn(text, 0, maxCount); !isValid {
			return nil, errors.New("a number in it is damaged")
		}
	}
	return numbers, nil
}
