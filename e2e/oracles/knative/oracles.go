package main

// An answer fills in what upstream says. It returns false for an input that upstream cannot judge.
var oracles = map[string]struct {
	generate func() tableCase
	answer   func(*tableCase) bool
}{
	"knative-route":          {routeChange, validate},
	"knative-route-defaults": {routeToDefault, setDefaults},
	"knative-route-tls":      {routeWithConfig, findHosts},
}
