package gates

import (
	"context"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"keyway.invalid/keyway/keywaygate"
)

// A goroutine inherits its creator's labels, so they mark all that the consumer and its gate start.
func TestClosingAShutConsumerEndsItsGoroutines(t *testing.T) {
	forEachVariant(t, 3, func(s *scene, start starter) {
		s.record("phase=sealed barrier=9,0")
		var c *consumer
		pprof.Do(background, pprof.Labels("group", s.group), func(context.Context) { c = start(s, habits{}) })
		isRunning := func() bool {
			var stacks strings.Builder
			check(pprof.Lookup("goroutine").WriteTo(&stacks, 1))
			return slices.ContainsFunc(strings.Split(stacks.String(), "\n\n"), func(stack string) bool {
				// go-metrics has one goroutine for the whole process.
				return strings.Contains(stack, s.group) && !strings.Contains(stack, "meterArbiter")
			})
		}
		c.awaitCause(keywaygate.PastEnd)
		if !isRunning() {
			s.Fatal("no goroutine has the label")
		}
		c.close()
		eventually(s.T, "the goroutines end", func() bool { return !isRunning() })
	})
}
