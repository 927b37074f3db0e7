package main

import (
	"fmt"
	"slices"
	"strings"

	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"

	. "tidegate/e2e/oracles/oracle"
)

// resourceHost marks the rule whose backend is a resource.
const resourceHost = "files"

// The Rollouts pass upstream's validation of the strategy, so only reconciling can find a fault.
func rolloutInCluster() Case {
	c, api := Case{Settings: Object{"onMissingReference": "deny"}}, currentAPI
	if Chance(15) {
		api, c.Settings["ingressApiVersion"] = legacyAPI, legacyAPI
	}
	rival := Pick(nginxCluster, albCluster, albCluster)(&c, api)
	if Chance(40) {
		c.Cluster = append(c.Cluster, Mostly(rival, beingDeleted(rival), withMeta(rival, Object{"namespace": "test"}), c.Object))
	}
	return c
}

func nginxCluster(c *Case, api string) (rival Object) {
	// The canary name keeps 241 bytes of these.
	long := func() string {
		return strings.Repeat("x", 239) + Pick("a", "aa", "ab", "aaa", "aab", "a.a", ".a", "a-a")
	}
	names := Pick([]string{"a"}, []string{"b-a"}, []string{"a", "b-a"}, []string{"a", "b", "a"},
		Mostly([]string{"b"}, []string{"a", "shop-a-canary"}, []string{"a", ""}), Pick([]string{"b"}, []string{long(), long()}))
	nginx := router("stableIngress", "stableIngresses", names)
	if Chance(20) {
		nginx[Pick("additionalIngressAnnotations", "canaryIngressAnnotations")] = Object{Pick(
			"canary-by-header", "nginx.ingress.kubernetes.io/x", "nginx.ingress.kubernetes.io.x", "Example.com/x", "a b", "", "\u212a", "x-", padded("k", 63), padded("k", 64),
		): "v"}
	}
	c.Object = namedRollout("shop", Object{"nginx": nginx}, Object{"setWeight": 20})
	c.Cluster = sites(api, slices.Concat(names, []string{"a"}), "shop", "shop-b")
	if canary := ingressutil.GetCanaryIngressName("shop", names[0]); Chance(25) && !slices.Contains(names, canary) && !strings.Contains(canary, ".-") {
		owner := merged(Object{"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "name": "shop", "uid": "uid-shop", "controller": true}, Pick(
			Object{}, Object{}, Object{"uid": "earlier"}, Object{"controller": false}, Object{"name": "cart", "uid": "u"}, Object{"kind": "Service", "uid": "u"},
		))
		existing := withMeta(site(api, canary, rule(api, "old", "shop-next")), Object{"ownerReferences": Mostly([]Object{owner}, nil)})
		c.Cluster = append(c.Cluster, Mostly(existing, beingDeleted(existing)))
	}
	return namedRollout("shop-b", Object{"nginx": Object{"stableIngress": "a"}}, Object{"setWeight": 30})
}

func albCluster(c *Case, api string) (rival Object) {
	names, root := Pick([]string{"a"}, []string{"b"}, []string{"a", "b"}), Mostly(Pick("", "root"), padded("r", 55), padded("r", 56))
	alb := merged(router("ingress", "ingresses", names), Object{"servicePort": 80, "rootService": root})
	if Chance(10) {
		alb["stickinessConfig"] = Object{"enabled": Chance(80), "durationSeconds": Pick(0, 1, 604800, 604801)}
	}
	odd := Pick("shop", "root", "One", "a.b", "a_b", "a-", "1st", padded("h", 52), padded("h", 53))
	routing := Object{"alb": alb}
	steps := managedRoutes(routing, Pick(nil, []string{"one"}, []string{"one", "two"}, []string{odd})...)
	c.Object = namedRollout("shop", routing, append(steps, Object{"setWeight": 20})...)

	rivalRoot := Pick("cart", "cart", "cart", "root", "shop")
	services := []string{"shop", rivalRoot}
	if root != "" {
		services[0] = root
	}
	c.Cluster = sites(api, slices.Concat(names, []string{"a"}), slices.Compact(services)...)
	for i, ingress := range c.Cluster {
		if Chance(15) {
			c.Cluster[i] = withMeta(ingress, Object{"annotations": Pick[any](
				nil, Object{ingressutil.ManagedActionsAnnotation: "a"}, Object{ingressutil.ManagedAnnotations: record()},
				Object{ingressutil.ManagedAnnotations: Pick("", "null", "[]", "a:k", `{"shop":null}`, `{"gone":["alb.ingress.kubernetes.io/actions.root"]}`)},
			)})
		}
	}
	routing = Object{"alb": Object{"ingress": "a", "servicePort": 80, "rootService": rivalRoot, "annotationPrefix": Pick("", "", "", "alb.ingress.kubernetes.io", "example.com")}}
	steps = managedRoutes(routing, Pick(nil, nil, []string{"three"}, []string{"one"})...)
	return namedRollout("cart", routing, append(steps, Object{"setWeight": 30})...)
}

func padded(letter string, bytes int) string { return strings.Repeat(letter, bytes) }

func router(single, list string, names []string) Object {
	router := Object{list: names}
	if len(names) == 1 && Chance(70) {
		router = Object{single: names[0]}
	}
	if Chance(15) {
		router["annotationPrefix"] = Pick("", "example.com", "Example.COM", "\u212a.io", "example.com/", "a_b", "a..b", "-a", padded("p", 253), padded("p", 254))
	}
	return router
}

// sites gives each Ingress a host of its own, so that one canary cannot stand in for another.
func sites(api string, names []string, services ...string) (ingresses []Object) {
	for i, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		usual := rule(api, fmt.Sprint("h", i), services...)
		odd := Pick(Object{"host": "bare"}, rule(api, resourceHost, ""), rule(api, "docs", "docs"))
		if name != "" && Chance(98) {
			ingresses = append(ingresses, site(api, name, Mostly([]Object{usual}, []Object{usual, odd}, []Object{odd, usual}, []Object{usual, odd}, []Object{odd})...))
		}
	}
	return ingresses
}
