package main

import . "tidegate/e2e/oracles/oracle"

// rolloutWithMesh gives a Rollout with one router, and that router's objects. It keeps clear of the rules
// that no upstream function answers: a DestinationRule's subsets, and a main route that is also managed.
func rolloutWithMesh() Case {
	canary := Object{}
	put(canary, "stableService", seldom[any]("stable", nil, ""))
	put(canary, "canaryService", seldom[any]("canary", nil, ""))
	routing, cluster := Pick(istioMesh, istioMesh, istioMesh, istioMesh, traefikMesh, apisixMesh, ambassadorMesh, appMesh)(canary)
	canary["trafficRouting"] = routing
	return Case{Object: newRollout(canary), Cluster: cluster, Settings: Object{"onMissingReference": "deny"}}
}

// seldom is for the fields of which one input has many.
func seldom[T any](usual T, odd ...T) T {
	if Chance(3) {
		return Pick(odd...)
	}
	return usual
}

func meshObject(api, kind, namespace, name string, spec Object) Object {
	return Object{"apiVersion": api, "kind": kind, "metadata": Object{"name": name, "namespace": namespace}, "spec": spec}
}

func listOf[T any](count int, item func(index int) T) []T {
	list := []T{}
	for index := range count {
		list = append(list, item(index))
	}
	return list
}

// bothSides names the two sides under this key, with now and then one missing, misspelt or joined by a third.
func bothSides(key string) []Object {
	names := Mostly([]string{"stable", "canary"}, nil, []string{"stable"}, []string{"canary"}, []string{"canary", "other", "stable"})
	return listOf(len(names), func(i int) Object { return Object{key: seldom(names[i], names[i]+"-2", "other")} })
}

func istioMesh(canary Object) (Object, []Object) {
	api := "networking.istio.io/" + Pick("v1", "v1beta1", "v1alpha3")
	istio, hosts := Object{}, []string{"stable", "canary"}
	routing := Object{"istio": istio}
	cluster := []Object{meshObject(api, "DestinationRule", "prod", "sides", Object{"subsets": []Object{{"name": "old"}, {"name": "new"}}})}
	if Chance(30) {
		istio["destinationRule"] = Object{"name": "sides", "stableSubsetName": "old", "canarySubsetName": "new"}
	}
	if Chance(15) {
		canary["pingPong"] = Object{"pingService": "ping", "pongService": "pong"}
	}
	if (istio["destinationRule"] != nil || canary["pingPong"] != nil) && Chance(70) {
		delete(canary, "stableService")
		delete(canary, "canaryService")
		hosts = Mostly([]string{"ping", "pong"}, hosts)
	}
	if Chance(30) {
		routing["managedRoutes"] = []Object{{"name": "testers"}}
	}
	reference := func(index int) Object {
		namespace, name := Pick("prod", "prod", "edge"), []string{"front", "back.v2"}[index]
		spec, chooser := istioRoutes(hosts)
		cluster = append(cluster, meshObject(api, "VirtualService", namespace, name, spec))
		qualified := name + "." + namespace
		if name == "front" && namespace == "prod" {
			qualified = Pick(name, name, name+".", qualified)
		}
		chooser["name"] = seldom(qualified+Pick("", "", ".cluster.local"), name, "", ".prod", name+".Prod", qualified+".svc.cluster.local")
		return chooser
	}
	isSingle := Chance(65)
	if seldom(isSingle, !isSingle) {
		istio["virtualService"] = reference(0)
	}
	if !isSingle {
		// A second VirtualService of one name would make the cluster ambiguous.
		cluster = cluster[:1]
		istio["virtualServices"] = listOf(Mostly(Pick(1, 2), 0), reference)
		if istio["virtualService"] != nil && len(cluster) == 1 {
			istio["virtualService"] = reference(0)
		}
	}
	return routing, cluster
}

// istioRoutes gives a VirtualService's spec, and a Rollout's entries that mostly choose from it.
func istioRoutes(hosts []string) (spec, chooser Object) {
	spec, chooser = Object{}, Object{}
	destinations := func() []Object {
		return listOf(seldom(2, 0, 1), func(i int) Object {
			host := seldom(hosts[i]+Pick("", "", ".prod.svc.cluster.local"), "."+hosts[i], hosts[i]+"-2", hosts[i]+":80", "")
			return Object{"destination": Object{"host": host, "subset": seldom([]string{"old", "new"}[i], "", "other")}}
		})
	}
	if Chance(80) {
		names := Pick([]string{"main"}, []string{"main"}, []string{""}, []string{"assets", "main"}, []string{"testers", "main"},
			Pick(nil, []string{"testers"}, []string{"testers", ""}, []string{"main", "main"}, []string{"", ""}))
		spec["http"] = listOf(len(names), func(i int) Object { return Object{"name": names[i], "route": destinations()} })
	}
	if Chance(55) {
		chooser["routes"] = Mostly([]string{"main"}, []string{}, []string{"main", "assets"}, []string{"main", "main"}, []string{"Main"}, []string{""})
	}
	for _, protocol := range []string{"tls", "tcp"} {
		match := func(int) Object {
			match := Object{}
			put(match, "port", Mostly[any](443, nil, 0, 8443))
			if protocol == "tls" {
				match["sniHosts"] = Mostly(Pick([]string{"a", "b"}, []string{"b", "a"}), []string{}, []string{"a"}, []string{"a", "a"}, []string{"a", "b", "a"})
			}
			return match
		}
		isListed := Chance(25)
		if isListed {
			spec[protocol] = listOf(Mostly(Pick(1, 1, 2), 0), func(int) Object {
				return Object{"match": listOf(Mostly(Pick(1, 2), 0), match), "route": destinations()}
			})
		}
		if isListed && Chance(70) || Chance(3) {
			chooser[protocol+"Routes"] = listOf(Mostly(1, 0, 2), match)
		}
	}
	return spec, chooser
}

func traefikMesh(Object) (Object, []Object) {
	spec := Mostly(Object{"weighted": Object{"services": bothSides("name")}}, Object{"mirroring": Object{"name": "stable"}})
	service := meshObject(Pick("traefik.io", "traefik.containo.us")+"/v1alpha1", "TraefikService", seldom("prod", "edge"), "front", spec)
	return Object{"traefik": Object{"weightedTraefikServiceName": seldom("front", "", "back")}}, []Object{service}
}

func apisixMesh(Object) (Object, []Object) {
	names := Mostly([]string{"main", "front"}, nil, []string{"main"}, []string{"main", "main"}, []string{"front"})
	rules := listOf(len(names), func(i int) Object { return Object{"name": names[i], "backends": bothSides("serviceName")} })
	route := Object{"name": seldom("front", "", "back"), "rules": Pick(nil, []string{}, []string{"main"}, []string{"front", Mostly("main", "other")})}
	cluster := []Object{meshObject("apisix.apache.org/v2", "ApisixRoute", "prod", "front", seldom(Object{"http": rules}, Object{}))}
	return Object{"apisix": seldom(Object{"route": route}, Object{})}, cluster
}

func ambassadorMesh(Object) (Object, []Object) {
	names := []string{"front", "back"}
	cluster := listOf(2, func(i int) Object {
		spec := Object{"service": Pick("stable", "stable:80", "other")}
		put(spec, "weight", Mostly(Pick[any](nil, 0), 1, 100, -1, "50"))
		return meshObject("getambassador.io/"+Pick("v2", "v3alpha1"), "Mapping", seldom("prod", "edge"), names[i], spec)
	})
	return Object{"ambassador": Object{"mappings": names[:Mostly(Pick(1, 2), 0)]}}, cluster
}

func appMesh(Object) (Object, []Object) {
	const api = "appmesh.k8s.aws/v1beta2"
	routes := listOf(Mostly(Pick(1, 2), 0), func(i int) Object {
		nodes := bothSides("name")
		targets := listOf(len(nodes), func(j int) Object {
			return seldom(Object{"virtualNodeRef": nodes[j], "weight": 50}, Object{"virtualNodeARN": "arn:node", "weight": 50})
		})
		routeType := seldom(Pick("httpRoute", "tcpRoute", "http2Route", "grpcRoute"), "udpRoute")
		return Object{"name": []string{"main", "assets"}[i], routeType: Object{"action": Object{"weightedTargets": targets}}}
	})
	namespace := Pick("prod", "prod", "edge")
	reference := Object{"name": seldom("router", "other"), "namespace": Mostly(namespace, "")}
	provider := Mostly(Object{"virtualRouter": Object{"virtualRouterRef": reference}},
		Object{"virtualRouter": Object{"virtualRouterARN": "arn:router"}}, Object{"virtualNode": Object{}})
	block := Object{}
	put(block, "virtualService", seldom[any](Object{"name": seldom("front", "back"), "routes": Pick(nil, []string{"main"}, []string{"other"})}, nil))
	put(block, "virtualNodeGroup", seldom[any](Object{"stableVirtualNodeRef": Object{"name": "stable"}, "canaryVirtualNodeRef": Object{"name": "canary"}}, nil))
	return Object{"appMesh": block}, []Object{
		meshObject(api, "VirtualService", "prod", "front", Object{"provider": provider}),
		meshObject(api, "VirtualRouter", namespace, "router", Object{"routes": routes}),
	}
}
