package main

import (
	"maps"
	"slices"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"

	. "tidegate/e2e/oracles/oracle"
)

// ingressUpdate lets the reconcilers write the stored Ingress, and then edits it as a sync or a person would.
func ingressUpdate() Case {
	c := Case{Operation: "UPDATE", Settings: Pick(nil, Object{"parts": []string{"annotations", "labels", "spec"}}, Object{"parts": Pick(
		[]string{"annotations", "spec"}, []string{"spec"}, []string{"labels"},
	)})}
	api := Mostly(currentAPI, legacyAPI)
	rollouts := Pick(nginxUpdate, albUpdate, albUpdate)(&c, api)
	c.Object = withMeta(c.Object, Object{"annotations": editedAnnotations(wrap(c.OldObject).GetAnnotations())})
	if Chance(20) {
		c.Object = withMeta(c.Object, Pick(Object{"labels": Object{"team": "b"}}, Object{"labels": Object{"team": "b"}}, Object{"annotations": nil}))
	}
	for _, rollout := range rollouts {
		moved := namedRollout(metaOf(rollout).Name, Object{"alb": Object{"ingress": "elsewhere"}, "nginx": Object{"stableIngress": "elsewhere"}})
		if Chance(20) {
			rollout = Pick(beingDeleted(rollout), moved, withMeta(rollout, Object{"namespace": "test"}), withMeta(rollout, Object{"uid": "later"}))
		}
		c.Cluster = append(c.Cluster, rollout)
	}
	return c
}

func nginxUpdate(c *Case, api string) (rollouts []Object) {
	nginx := Object{"stableIngress": Mostly("a", padded("x", 250)), "annotationPrefix": Mostly("", "example.com")}
	put(nginx, "additionalIngressAnnotations", Mostly[any](nil, Object{"canary-by-header": "h"}))
	routing := Object{"nginx": nginx}
	put(routing, "maxTrafficWeight", Pick[any](nil, nil, 1000))
	stable := nginx["stableIngress"].(string)
	c.Cluster = []Object{site(api, stable, rule(api, "h", "shop"))}
	server := &apiServer{ingresses: map[string]Object{stable: c.Cluster[0]}}
	rollout := server.start(namedRollout("shop", routing, Object{"setWeight": 20}, Object{"setWeight": 100}))
	c.OldObject = server.ingresses[ingressutil.GetCanaryIngressName("shop", stable)]
	c.Object = merged(c.OldObject, Pick(Object{}, Object{}, Object{"spec": c.Cluster[0]["spec"]}, Object{"spec": Object{"ingressClassName": "x"}}))
	c.Object = Mostly(c.Object, withMeta(c.Object, Object{"ownerReferences": nil}))
	return []Object{rollout}
}

func albUpdate(c *Case, api string) (rollouts []Object) {
	rules := []Object{rule(api, "h", "shop", "cart", "root"), rule(api, "www", "shop")}[:Pick(1, 1, 2)]
	manifest := site(api, "a", rules...)
	server := &apiServer{ingresses: map[string]Object{"a": manifest, "b": site(api, "b", rules[0])}}
	if Chance(10) {
		// An earlier root service leaves its key in the record.
		server.start(namedRollout("shop", Object{"alb": Object{"ingress": "a", "servicePort": 80, "rootService": "root"}}))
	}
	names := Mostly([]string{"a"}, []string{"b", "a"})
	routing := Object{"alb": Object{"ingresses": names, "servicePort": 80, "annotationPrefix": Mostly("", "example.com")}}
	steps := managedRoutes(routing, Pick(nil, []string{"one"}, []string{"one", "two"})...)
	rollouts = []Object{server.start(namedRollout("shop", routing, append(steps, Object{"setWeight": 20})...))}
	if Chance(25) {
		rollouts = append(rollouts, server.start(namedRollout("cart", Object{"alb": Object{"ingress": "a", "servicePort": 80}}, Object{"setWeight": 30})))
	}
	if len(names) > 1 {
		c.Cluster = []Object{server.ingresses["b"]}
	}
	c.OldObject = server.ingresses["a"]
	c.Object = Pick(manifest, c.OldObject, withRules(c.OldObject, rules))
	c.Object = withRules(c.Object, Pick(rulesOf(c.Object), rulesOf(c.Object), rulesOf(c.Object)[:1], []Object{rule(api, "h", "docs", "root", "cart", "shop")}))
	return rollouts
}

// start advances a Rollout to some step, and gives it back with that step in its status.
func (s *apiServer) start(rollout Object) Object {
	if steps := len(As[v1alpha1.Rollout](rollout).Spec.Strategy.Canary.Steps); steps > 0 && Chance(85) {
		rollout["status"] = Object{"currentStepIndex": Pick(steps-1, Dice.IntN(steps))}
	}
	s.advance(As[*v1alpha1.Rollout](rollout))
	return rollout
}

// editedAnnotations is a merge patch that drops or changes some of the stored annotations.
func editedAnnotations(stored map[string]string) Object {
	patch := Object{}
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		if Chance(75) {
			continue
		}
		patch[key] = Pick[any](nil, nil, "", "50", stored[key]+" ")
		if key == ingressutil.ManagedAnnotations {
			patch[key] = Pick[any](nil, "", "{}", "null", "a:k", `{"shop":[]}`, `{"shop":["k"]}`, `{"other":["k"]}`, `{"cart":null}`)
		}
	}
	return patch
}
