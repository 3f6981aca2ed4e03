// This file reads the keyway.* properties into the options of each selected topic.

package keyway

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	prefix      = "keyway."
	topicPrefix = prefix + "topic."
	topicList   = prefix + "topics"
)

var topicName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,249}$`)

// readProperties returns the options that all topics share, and each named topic's whole options.
func readProperties(properties map[string]string) (options, map[string]options, error) {
	var shared options
	named := map[string]options{}
	names := sortedKeys(properties)
	for _, name := range names {
		if !strings.HasPrefix(name, prefix) && strings.Contains(strings.ToLower(name), "keyway") {
			return options{}, nil, fmt.Errorf(
				"the name %.80q is wrong: start it with exactly %q", name, prefix)
		}
	}
	// The shared options come first, because a topic's own options start as a copy of them.
	for _, selectsTopics := range []bool{false, true} {
		for _, name := range names {
			selects := name == topicList || strings.HasPrefix(name, topicPrefix)
			if !strings.HasPrefix(name, prefix) || selects != selectsTopics {
				continue
			}
			if err := readProperty(name, properties[name], &shared, named); err != nil {
				return options{}, nil, fmt.Errorf("%s=%.80q: %w", name, properties[name], err)
			}
		}
	}
	return shared, named, checkElastic(named)
}

func readProperty(name, text string, shared *options, named map[string]options) error {
	if name == topicList {
		for _, topic := range strings.Split(text, ",") {
			if err := selectTopic(strings.Trim(topic, " \t"), *shared, named); err != nil {
				return err
			}
		}
		return nil
	}
	if rest, isOwn := strings.CutPrefix(name, topicPrefix); isOwn {
		topic, option, hasBoth := cutLast(rest, ".")
		if !hasBoth {
			return errors.New("write keyway.topic.TOPIC.OPTION")
		}
		if err := selectTopic(topic, *shared, named); err != nil {
			return err
		}
		own := named[topic]
		err := own.set(option, text)
		named[topic] = own
		return err
	}
	option := strings.TrimPrefix(name, prefix)
	if option == "base" || option == "steps" {
		return fmt.Errorf("this option is per topic: set keyway.topic.TOPIC.%s instead", option)
	}
	return shared.set(option, text)
}

func selectTopic(name string, shared options, named map[string]options) error {
	if !topicName.MatchString(name) || name == "." || name == ".." {
		return fmt.Errorf(
			"%.60q is not a topic's name: use up to 249 letters, digits, '.', '_' and '-'", name)
	}
	if _, isSelected := named[name]; !isSelected {
		named[name] = shared
	}
	return nil
}

func checkElastic(named map[string]options) error {
	const missing = "%s%s.%s is missing: once a topic has base or steps, every selected topic " +
		"needs base and function. Copy them from keyway plan or grow"
	topics := sortedKeys(named)
	isElastic := func(topic string) bool {
		return named[topic].base != 0 || named[topic].plan.steps != nil
	}
	if !slices.ContainsFunc(topics, isElastic) {
		return nil
	}
	for _, topic := range topics {
		own := named[topic]
		switch plan := own.plan; {
		case own.base == 0:
			return fmt.Errorf(missing, topicPrefix, topic, "base")
		case own.function == "":
			return fmt.Errorf(missing, topicPrefix, topic, "function")
		case plan.steps != nil && (plan.function != own.function || plan.base != own.base):
			return fmt.Errorf("%s%s.steps was planned for function=%s and base=%d: set those, or "+
				"plan the growth again", topicPrefix, topic, plan.function, plan.base)
		}
	}
	return nil
}
