package main

// The generated Rollouts keep clear of the rules that go beyond upstream's validation.
func rolloutChange() tableCase {
	c := tableCase{Object: newRollout(canary()), Settings: pick(nil, nil, object{
		"ingressApiVersion": pick("networking/v1", "extensions/v1beta1"), "kubernetesVersion": version(),
	}, object{"kubernetesVersion": version()})}
	if chance(15) {
		c.Operation, c.OldObject = "UPDATE", newRollout(object{"stableService": "earlier"})
	}
	for _, name := range []string{"a", "b"} {
		c.Cluster = append(c.Cluster, ingress(name, false))
		if c.Settings != nil {
			c.Cluster = append(c.Cluster, ingress(name, true))
		}
	}
	return c
}

func version() string { return pick("1.9", "1.18", "1.18+", "1.19", "1.19+", "1.100", "2.0", "0.20") }

func newRollout(canary object) object {
	return object{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout",
		"metadata": object{"name": "shop", "namespace": "prod"},
		"spec":     object{"strategy": object{"canary": canary}},
	}
}

// put leaves the key out for nil.
func put(into object, key string, value any) {
	if value != nil {
		into[key] = value
	}
}

func canary() object {
	routing := trafficRouting()
	canary := object{"trafficRouting": routing}
	put(canary, "stableService", mostly[any]("stable", nil, "", "canary"))
	put(canary, "canaryService", mostly[any]("canary", nil, "", "stable"))
	if alb, isALB := routing["alb"].(object); chance(5) || isALB && chance(30) {
		pingPong := object{}
		put(pingPong, "pingService", mostly[any]("ping", nil, "", "pong"))
		put(pingPong, "pongService", mostly[any]("pong", nil, "", "ping"))
		canary["pingPong"] = pingPong
		if isALB && chance(80) {
			alb["rootService"] = "root"
		}
		if chance(50) {
			delete(canary, "stableService")
			delete(canary, "canaryService")
		}
	}
	steps := []object{}
	for range dice.IntN(4) {
		steps = append(steps, step(routing["alb"] != nil))
	}
	canary["steps"] = steps
	return canary
}

func trafficRouting() object {
	routing := object{}
	routers := pick("nginx", "nginx", "alb", "alb", "alb", "both")
	if routers != "alb" {
		routing["nginx"] = references("stableIngress", "stableIngresses")
	}
	if routers != "nginx" {
		alb := references("ingress", "ingresses")
		alb["servicePort"] = 80
		put(alb, "rootService", pick[any](nil, nil, "", "root"))
		routing["alb"] = alb
	}
	for chance(35) {
		switch name := pick("istio", "istio", "smi", "apisix", "traefik", "ambassador", "appMesh", "plugins", "plugins"); name {
		case "plugins":
			routing[name] = pick(object{}, object{"a/b": object{}})
		case "istio":
			routing[name] = pick(object{}, object{"destinationRule": object{"name": "d"}})
		default:
			routing[name] = object{}
		}
	}
	if chance(15) {
		routing["maxTrafficWeight"] = pick(0, 50, 100)
		if routers == "nginx" && chance(50) {
			routing["maxTrafficWeight"] = 1000
		}
	}
	put(routing, "managedRoutes", mostly[any]([]object{{"name": "one"}, {"name": "two"}}, nil, []object{}, []object{{"name": "two"}}))
	return routing
}

func references(single, list string) object {
	one, many := pick("a", "b"), pick([]string{"a"}, []string{"a", "b"}, []string{"b", "a", "b"})
	return mostly(
		pick(object{single: one}, object{list: many}, object{single: one, list: []string{}}, object{single: "", list: many}),
		object{}, object{single: ""}, object{list: []string{}}, object{single: one, list: many},
	)
}

func step(isALB bool) object {
	name := mostly(pick("one", "two"), "three")
	switch dice.IntN(10) {
	case 0:
		return object{"pause": object{}}
	case 1:
		template := object{"name": "t", "specRef": "canary"}
		put(template, "weight", pick[any](nil, 0, 10))
		return object{"experiment": object{"templates": []object{{"name": "s", "specRef": "stable"}, template}[dice.IntN(2):]}}
	case 2, 3:
		matches := []object{}
		for range dice.IntN(3) {
			matches = append(matches, headerMatch(isALB))
		}
		return object{"setHeaderRoute": object{"name": name, "match": matches}}
	case 4:
		if chance(50) {
			return object{"setMirrorRoute": object{"name": name}}
		}
	}
	return object{"setWeight": mostly(pick(0, 20, 50, 100), -1, 51, 101, 1000, 1001)}
}

// Without ALB a match belongs to another router, so it is always valid.
func headerMatch(isALB bool) object {
	match := object{"headerName": "h", "headerValue": object{pick("exact", "regex", "prefix"): "x"}}
	if isALB && chance(85) {
		match["headerValue"] = pick[any](object{"exact": "x"}, object{"exact": "x", "regex": ""}, mostly[any](
			object{"exact": "x"}, nil, object{}, object{"exact": ""}, object{"exact": "x", "prefix": "y"}, object{"exact": "x", "regex": "y"},
		))
	}
	return match
}

func ingress(name string, isLegacy bool) object {
	apiVersion, defaultBackend := "networking.k8s.io/v1", "defaultBackend"
	backend := func(service string) object { return object{"service": object{"name": service}} }
	if isLegacy {
		apiVersion, defaultBackend = "extensions/v1beta1", "backend"
		backend = func(service string) object { return object{"serviceName": service} }
	}
	spec, rules := object{}, []object{}
	for _, services := range mostly(
		pick([][]string{{"stable", "root"}}, [][]string{{"root"}, {"stable"}}),
		nil, [][]string{{"stable"}}, [][]string{{"root"}}, [][]string{{"canary", "ping"}}, [][]string{{}},
	) {
		paths := []object{}
		for _, service := range services {
			paths = append(paths, object{"backend": backend(service)})
		}
		rules = append(rules, object{"http": object{"paths": paths}})
	}
	spec["rules"] = rules
	if chance(15) {
		spec[defaultBackend] = backend(pick("stable", "root"))
	}
	return object{"apiVersion": apiVersion, "kind": "Ingress", "metadata": object{"name": name, "namespace": "prod"}, "spec": spec}
}
