package main

import (
	"slices"

	. "tidegate/e2e/oracles/oracle"
)

// Manifests that the API server would store, as the reconcilers need them.

const currentAPI, legacyAPI = "networking.k8s.io/v1", "extensions/v1beta1"

func namedRollout(name string, routing Object, steps ...Object) Object {
	rollout := newRollout(Object{"stableService": name, "canaryService": name + "-next", "trafficRouting": routing, "steps": steps})
	return withMeta(rollout, Object{"name": name, "uid": "uid-" + name})
}

func withMeta(object, metadata Object) Object { return merged(object, Object{"metadata": metadata}) }

func withRules(ingress Object, rules []Object) Object {
	return merged(ingress, Object{"spec": Object{"rules": rules}})
}

func rulesOf(ingress Object) []Object { return As[struct{ Rules []Object }](ingress["spec"]).Rules }

func beingDeleted(object Object) Object {
	return withMeta(object, Object{"deletionTimestamp": "2026-01-01T00:00:00Z"})
}

func headerStep(route string) Object {
	return Object{"setHeaderRoute": Object{"name": route, "match": []Object{{"headerName": "h", "headerValue": Object{"exact": "x"}}}}}
}

// managedRoutes lists these routes, and gives steps that set most of them and take some away again.
func managedRoutes(routing Object, names ...string) (steps []Object) {
	var listed []Object
	for _, name := range names {
		listed = append(listed, Object{"name": name})
		routing["managedRoutes"] = listed
		if Chance(75) {
			steps = slices.Insert(steps, Dice.IntN(len(steps)+1), headerStep(name))
		}
		if Chance(15) {
			steps = append(steps, Object{"setHeaderRoute": Object{"name": name}})
		}
	}
	return steps
}

func site(api, name string, rules ...Object) Object {
	return Object{"apiVersion": api, "kind": "Ingress", "spec": Object{"rules": rules},
		"metadata": Object{"name": name, "namespace": "prod", "annotations": Object{"team": "a"}}}
}

// rule gives each service a path, and `""` a path with a resource backend.
func rule(api, host string, services ...string) Object {
	var paths []Object
	for _, service := range services {
		backend := Object{"service": Object{"name": service, "port": Object{"name": "use-annotation"}}}
		if service == "" {
			backend = Object{"resource": Object{"kind": "Bucket", "name": "b"}}
		} else if api == legacyAPI {
			backend = Object{"serviceName": service, "servicePort": "use-annotation"}
		}
		paths = append(paths, Object{"path": "/", "pathType": "Prefix", "backend": backend})
	}
	return Object{"host": host, "http": Object{"paths": paths}}
}
