package main

import (
	"maps"
	"slices"
	"unicode"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/util/feature"

	. "tidegate/e2e/oracles/oracle"
)

type outcome int

const (
	works outcome = iota
	fails
	// A rival that fails by itself says nothing about the Rollout.
	unknown
)

// runRelease expects a rejection if a release cannot run to its end, alone or beside another Rollout's.
func runRelease(c *Case) bool {
	result := answer(c, newWorld(c, modeOf(c)), outcomeOf, releaseDifferences)
	c.Expect.Allowed = new(result == works)
	return result != unknown
}

func outcomeOf(w *world) outcome {
	Check(feature.DefaultMutableFeatureGate.SetFromMap(map[string]bool{"RelaxedServiceNameValidation": w.RelaxedServiceNames}))
	rollout := w.Rollouts[0]
	if !w.serve().releases(rollout, func() error { return nil }) {
		return fails
	}
	for _, rival := range w.Rollouts[1:] {
		if !w.serve().releases(rival, func() error { return nil }) {
			return unknown
		}
		for step := atRest; step < len(rival.Spec.Strategy.Canary.Steps); step++ {
			if server := w.serve(); !server.releases(rollout, func() error { return server.reconcile(rival, step) }) {
				return fails
			}
		}
	}
	return works
}

// releases goes from rest through every step and back. Each must settle: a second round that still
// changes something means that one write undoes another.
func (s *apiServer) releases(rollout *v1alpha1.Rollout, rival func() error) bool {
	steps := []int{atRest}
	for step := range rollout.Spec.Strategy.Canary.Steps {
		steps = append(steps, step)
	}
	for _, step := range append(steps, atRest) {
		for range 2 {
			if s.changes = 0; rival() != nil || s.reconcile(rollout, step) != nil {
				return false
			}
		}
		if s.changes > 0 {
			return false
		}
	}
	return true
}

var releaseDifferences = []difference{
	{"A canary Ingress that awaits deletion blocks nobody.", func(w *world) {
		maps.DeleteFunc(w.Ingresses, func(_ string, ingress Object) bool {
			its, rollout := metaOf(ingress), w.Rollouts[0]
			owner := meta.GetControllerOf(&its)
			return its.DeletionTimestamp != nil || owner != nil && owner.Kind == "Rollout" && owner.Name == rollout.Name && owner.UID != rollout.UID
		})
	}},
	{"An Ingress with no annotations is only warned of.", func(w *world) {
		for name, ingress := range w.Ingresses {
			if len(metaOf(ingress).Annotations) == 0 {
				w.Ingresses[name] = withMeta(ingress, Object{"annotations": Object{"applied": "yes"}})
			}
		}
	}},
	{"A route's name may start with a digit.", func(w *world) {
		w.RelaxedServiceNames = slices.ContainsFunc(routingOf(w.Rollouts[0]).ManagedRoutes, func(route v1alpha1.MangedRoutes) bool {
			return route.Name != "" && unicode.IsDigit(rune(route.Name[0]))
		})
	}},
	{"Rollouts with different ALB prefixes are not rivals.", func(w *world) {
		key := func(rollout *v1alpha1.Rollout) string {
			return ingressutil.ALBHeaderBasedActionAnnotationKey(rollout, "")
		}
		first := w.Rollouts[0]
		w.Rollouts = slices.DeleteFunc(w.Rollouts, func(rival *v1alpha1.Rollout) bool {
			return routingOf(first).ALB != nil && routingOf(rival).ALB != nil && key(rival) != key(first)
		})
	}},
	{"A managed route is claimed even if no step sets it.", func(w *world) {
		for _, rival := range w.Rollouts[1:] {
			for _, route := range routingOf(rival).ManagedRoutes {
				rival.Spec.Strategy.Canary.Steps = append(rival.Spec.Strategy.Canary.Steps, As[v1alpha1.CanaryStep](headerStep(route.Name)))
			}
		}
	}},
	{"A resource backend is rejected even behind the action service's path.", func(w *world) {
		for name, ingress := range w.Ingresses {
			rules := rulesOf(ingress)
			if i := slices.IndexFunc(rules, func(rule Object) bool { return rule["host"] == resourceHost }); i > 0 {
				rules[0], rules[i] = rules[i], rules[0]
				w.Ingresses[name] = withRules(ingress, rules)
			}
		}
	}},
}
