package main

import (
	"reflect"
	"slices"

	. "tidegate/e2e/oracles/oracle"
)

// expectVerdict expects upstream's errors, but for the differences that the policy's README lists.
func expectVerdict(c *Case) bool {
	answer := ask(c.Settings, c.Object, c.OldObject)
	if get(c.Object, "metadata.annotations") != nil || get(c.OldObject, "metadata.annotations") != nil {
		second := ask(c.Settings, withOnlyTimeoutsSaved(c.Object), withOnlyTimeoutsSaved(c.OldObject))
		if second.Failure != answer.Failure || !slices.Equal(second.paths(), answer.paths()) {
			answer, c.Deviation = second, "Only timeouts are read from the conversion annotation, and a malformed one is ignored."
		}
	}

	c.Expect.Allowed = new(false)
	switch {
	case answer.Failure != "":
		// Upstream names no path.
	case answer.Crashed:
		c.Deviation = "v1.2 crashes on another strategy type without maxSurge."
		c.Expect.Fields = []string{"spec.rolloutStrategy.type"}
	default:
		for _, cause := range answer.Causes {
			if excuse := excuseFor(c, cause); excuse != "" {
				c.Deviation = excuse
			} else {
				c.Expect.Fields = append(c.Expect.Fields, pathIn(c.Object, cause.Field))
			}
		}
		addOwnErrors(c)
		c.Expect = FaultsAt(c.Expect.Fields)
	}

	if !*c.Expect.Allowed && get(c.OldObject, "metadata.deletionTimestamp") != nil &&
		reflect.DeepEqual(defaultedSpec(c.Settings, c.Object), defaultedSpec(c.Settings, c.OldObject)) {
		c.Expect, c.Deviation = Expect{Allowed: new(true)}, "A stored fault does not block the removal of finalizers."
	}
	return true
}
