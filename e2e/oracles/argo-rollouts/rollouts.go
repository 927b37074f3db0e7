package main

import . "tidegate/e2e/oracles/oracle"

// The generated Rollouts keep clear of the rules that go beyond upstream's validation.
func rolloutChange() Case {
	c := Case{Object: newRollout(canary()), Settings: Pick(nil, nil, Object{
		"ingressApiVersion": Pick("networking/v1", "extensions/v1beta1"), "kubernetesVersion": version(),
	}, Object{"kubernetesVersion": version()})}
	if Chance(15) {
		c.Operation, c.OldObject = "UPDATE", newRollout(Object{"stableService": "earlier"})
	}
	for _, name := range []string{"a", "b"} {
		c.Cluster = append(c.Cluster, ingress(name, false))
		if c.Settings != nil {
			c.Cluster = append(c.Cluster, ingress(name, true))
		}
	}
	return c
}

func version() string { return Pick("1.9", "1.18", "1.18+", "1.19", "1.19+", "1.100", "2.0", "0.20") }

func newRollout(canary Object) Object {
	return Object{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout",
		"metadata": Object{"name": "shop", "namespace": "prod"},
		"spec":     Object{"strategy": Object{"canary": canary}},
	}
}

// put leaves the key out for nil.
func put(into Object, key string, value any) {
	if value != nil {
		into[key] = value
	}
}

func canary() Object {
	routing := trafficRouting()
	canary := Object{"trafficRouting": routing}
	put(canary, "stableService", Mostly[any]("stable", nil, "", "canary"))
	put(canary, "canaryService", Mostly[any]("canary", nil, "", "stable"))
	if alb, isALB := routing["alb"].(Object); Chance(5) || isALB && Chance(30) {
		pingPong := Object{}
		put(pingPong, "pingService", Mostly[any]("ping", nil, "", "pong"))
		put(pingPong, "pongService", Mostly[any]("pong", nil, "", "ping"))
		canary["pingPong"] = pingPong
		if isALB && Chance(80) {
			alb["rootService"] = "root"
		}
		if Chance(50) {
			delete(canary, "stableService")
			delete(canary, "canaryService")
		}
	}
	steps := []Object{}
	for range Dice.IntN(4) {
		steps = append(steps, step(routing["alb"] != nil))
	}
	canary["steps"] = steps
	return canary
}

func trafficRouting() Object {
	routing := Object{}
	routers := Pick("nginx", "nginx", "alb", "alb", "alb", "both")
	if routers != "alb" {
		routing["nginx"] = references("stableIngress", "stableIngresses")
	}
	if routers != "nginx" {
		alb := references("ingress", "ingresses")
		alb["servicePort"] = 80
		put(alb, "rootService", Pick[any](nil, nil, "", "root"))
		routing["alb"] = alb
	}
	for Chance(35) {
		switch name := Pick("istio", "istio", "smi", "apisix", "traefik", "ambassador", "appMesh", "plugins", "plugins"); name {
		case "plugins":
			routing[name] = Pick(Object{}, Object{"a/b": Object{}})
		case "istio":
			routing[name] = Pick(Object{}, Object{"destinationRule": Object{"name": "d"}})
		default:
			routing[name] = Object{}
		}
	}
	if Chance(15) {
		routing["maxTrafficWeight"] = Pick(0, 50, 100)
		if routers == "nginx" && Chance(50) {
			routing["maxTrafficWeight"] = 1000
		}
	}
	put(routing, "managedRoutes", Mostly[any]([]Object{{"name": "one"}, {"name": "two"}}, nil, []Object{}, []Object{{"name": "two"}}))
	return routing
}

func references(single, list string) Object {
	one, many := Pick("a", "b"), Pick([]string{"a"}, []string{"a", "b"}, []string{"b", "a", "b"})
	return Mostly(
		Pick(Object{single: one}, Object{list: many}, Object{single: one, list: []string{}}, Object{single: "", list: many}),
		Object{}, Object{single: ""}, Object{list: []string{}}, Object{single: one, list: many},
	)
}

func step(isALB bool) Object {
	name := Mostly(Pick("one", "two"), "three")
	switch Dice.IntN(10) {
	case 0:
		return Object{"pause": Object{}}
	case 1:
		template := Object{"name": "t", "specRef": "canary"}
		put(template, "weight", Pick[any](nil, 0, 10))
		return Object{"experiment": Object{"templates": []Object{{"name": "s", "specRef": "stable"}, template}[Dice.IntN(2):]}}
	case 2, 3:
		matches := []Object{}
		for range Dice.IntN(3) {
			matches = append(matches, headerMatch(isALB))
		}
		return Object{"setHeaderRoute": Object{"name": name, "match": matches}}
	case 4:
		if Chance(50) {
			return Object{"setMirrorRoute": Object{"name": name}}
		}
	}
	return Object{"setWeight": Mostly(Pick(0, 20, 50, 100), -1, 51, 101, 1000, 1001)}
}

// Without ALB a match belongs to another router, so it is always valid.
func headerMatch(isALB bool) Object {
	match := Object{"headerName": "h", "headerValue": Object{Pick("exact", "regex", "prefix"): "x"}}
	if isALB && Chance(85) {
		match["headerValue"] = Pick[any](Object{"exact": "x"}, Object{"exact": "x", "regex": ""}, Mostly[any](
			Object{"exact": "x"}, nil, Object{}, Object{"exact": ""}, Object{"exact": "x", "prefix": "y"}, Object{"exact": "x", "regex": "y"},
		))
	}
	return match
}

func ingress(name string, isLegacy bool) Object {
	apiVersion, defaultBackend := currentAPI, "defaultBackend"
	backend := func(service string) Object { return Object{"service": Object{"name": service}} }
	if isLegacy {
		apiVersion, defaultBackend = legacyAPI, "backend"
		backend = func(service string) Object { return Object{"serviceName": service} }
	}
	spec, rules := Object{}, []Object{}
	for _, services := range Mostly(
		Pick([][]string{{"stable", "root"}}, [][]string{{"root"}, {"stable"}}),
		nil, [][]string{{"stable"}}, [][]string{{"root"}}, [][]string{{"canary", "ping"}}, [][]string{{}},
	) {
		paths := []Object{}
		for _, service := range services {
			paths = append(paths, Object{"backend": backend(service)})
		}
		rules = append(rules, Object{"http": Object{"paths": paths}})
	}
	spec["rules"] = rules
	if Chance(15) {
		spec[defaultBackend] = backend(Pick("stable", "root"))
	}
	return merged(site(apiVersion, name), Object{"spec": spec})
}
