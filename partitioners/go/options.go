// This file lists the options of the core profile, and reads the text of each.

package keyway

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

const maxOffset = 1 << 30

// In options, a zero value means that the option was not given.
type options struct {
	function    string
	base        uint32
	plan        plan
	hold        holdTerms
	part        keyPart
	emptyIsNull bool
}

var setters = map[string]func(*options, string) error{
	"function":   (*options).setFunction,
	"base":       (*options).setBase,
	"steps":      (*options).setSteps,
	"hold":       (*options).setHold,
	"range":      (*options).setRange,
	"delimiter":  (*options).setDelimiter,
	"empty-keys": (*options).setEmptyKeys,
}

func (o *options) set(name, text string) error {
	setter, isKnown := setters[name]
	if !isKnown {
		return fmt.Errorf("the Go module has no option called %q: it has %s",
			name, strings.Join(sortedKeys(setters), ", "))
	}
	return setter(o, text)
}

func (o *options) setFunction(text string) error {
	if functions[text] == nil {
		return fmt.Errorf("the Go module lacks that function: use one of %s",
			strings.Join(sortedKeys(functions), ", "))
	}
	o.function = text
	return nil
}

func (o *options) setBase(text string) error {
	base, isValid := numberIn(text, 1, maxCount)
	if !isValid {
		return fmt.Errorf("give the partition count before the first growth, from 1 to %d", maxCount)
	}
	o.base = base
	return nil
}

func (o *options) setSteps(text string) (err error) {
	if o.plan, err = parsePlan(text); err != nil {
		return fmt.Errorf("%w: copy the whole value again from keyway plan or grow", err)
	}
	return nil
}

func (o *options) setHold(text string) (err error) {
	o.hold, err = parseHold(text)
	return err
}

func (o *options) setRange(text string) error {
	startText, endText, hasDots := strings.Cut(text, "..")
	start, hasStart := numberIn(startText, 0, maxOffset)
	end, hasEnd := numberIn(endText, 0, maxOffset)
	droppedText, isNegative := strings.CutPrefix(endText, "-")
	if dropped, isValid := numberIn(droppedText, 1, maxOffset); hasStart && isNegative && isValid {
		o.part.start, o.part.end = int(start), -int(dropped)
		return nil
	}
	if !hasDots || !hasStart || !hasEnd && endText != "" {
		return fmt.Errorf("write START..END or START.., as in 0..8 or 0..-8, with offsets up to %d", maxOffset)
	}
	if hasEnd && end <= start {
		return errors.New("the range is empty: END is exclusive, so make it greater than START")
	}
	o.part.start, o.part.end = int(start), int(end)
	return nil
}

func (o *options) setDelimiter(text string) error {
	if text == "" {
		return errors.New("the delimiter is empty: give one, or remove the property")
	}
	delimiter, err := url.PathUnescape(text)
	if err != nil {
		return errors.New("'%' starts an escape of two hex digits: write %25 for a '%'")
	}
	o.part.delimiter = []byte(delimiter)
	return nil
}

func (o *options) setEmptyKeys(text string) error {
	if text != "hashed" && text != "as-null" {
		return errors.New("there is no such choice: use hashed or as-null")
	}
	o.emptyIsNull = text == "as-null"
	return nil
}
