package unit

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"keyway.invalid/keyway/keywaygate"
)

func offsetsIn(list string) keywaygate.Offsets {
	offsets := keywaygate.Offsets{}
	for partition, each := range strings.Split(list, ",") {
		if each != "-" {
			offsets[int32(partition)] = must(strconv.ParseInt(each, 10, 64))
		}
	}
	return offsets
}

func describe(decision keywaygate.Decision) string {
	text := fmt.Sprintf("open_below=%d cause=%s", decision.OpenBelow, decision.Cause)
	if decision.RewindFrom != keywaygate.NoPartition {
		text += fmt.Sprintf(" rewind_from=%d", decision.RewindFrom)
	}
	separator := " to_go="
	for partition, offsets := range decision.ToGo {
		if offsets > 0 {
			text, separator = fmt.Sprintf("%s%s%d:%d", text, separator, partition, offsets), ","
		}
	}
	if decision.Passed >= 0 {
		text += fmt.Sprintf(" passed=%d", decision.Passed)
	}
	return text
}

func TestGateDecidesEveryConformanceCase(t *testing.T) {
	text := string(must(os.ReadFile("../../../../partitioners/conformance/gate-cases.txt")))
	var (
		title   string
		history keywaygate.History
		facts   keywaygate.Facts
		decided int
	)
	for _, line := range strings.Split(text, "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "case":
			title, history, facts = value, keywaygate.History{}, keywaygate.Facts{Passed: -1}
		case "record":
			offset, record, _ := strings.Cut(value, " ")
			history.Apply(must(strconv.ParseInt(offset, 10, 64)), record)
		case "count":
			facts.Count = int32(must(strconv.Atoi(value)))
		case "commits":
			facts.Commits = offsetsIn(value)
		case "starts":
			facts.Starts = offsetsIn(value)
		case "ends":
			facts.Ends = offsetsIn(value)
		case "id":
			facts.TopicID = value
		case "was_open":
			facts.WasOpen = int32(must(strconv.Atoi(value)))
		case "passed":
			facts.Passed = must(strconv.ParseInt(value, 10, 64))
		case "expect":
			decided++
			if got := describe(keywaygate.Decide(history, facts)); got != value {
				t.Errorf("%s: got %s, expected %s", title, got, value)
			}
		default:
			if line != "" && line[0] != '#' {
				t.Fatalf("unknown line: %s", line)
			}
		}
	}
	if cases := strings.Count(text, "\ncase "); decided != cases || cases == 0 {
		t.Fatalf("decided %d of %d cases", decided, cases)
	}
}
