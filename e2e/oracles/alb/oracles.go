package main

// An answer fills in what upstream says. It returns false for an input that upstream cannot judge.
var oracles = map[string]struct {
	generate func() tableCase
	answer   func(*tableCase) bool
}{
	"alb-annotations": {annotatedIngress, buildBackend},
}
