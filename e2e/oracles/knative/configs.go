package main

import (
	"fmt"
	"strings"

	"knative.dev/networking/pkg/apis/networking"
	"knative.dev/serving/pkg/apis/serving"
)

func routeWithConfig() tableCase {
	kind, name := pick("Route", "Service"), mostly("shop", strings.Repeat("n", 58), strings.Repeat("n", 59))
	labels := object{}
	if chance(70) {
		labels["zone"] = mostly(pick("eu", "us"), "EU", "", "a_b")
	}
	if chance(60) {
		labels["v"] = pick("true", "false", "yes", "True", "1", "1.1", "1.10", "1.0", "8", "010", "1.2.3", "")
	}
	if chance(10) {
		labels[networking.VisibilityLabelKey] = pick("cluster-local", "public", "")
	}
	metadata := object{"name": name, "labels": labels}
	if chance(70) {
		metadata["annotations"] = object{"sub": mostly(pick("eu", "a.b"), "", "-", strings.Repeat("abcdefghi.", 23)+"abcd"[dice.IntN(4):])}
	}
	traffic := []object{{"revisionName": "r", "percent": 100}}
	for _, tag := range []string{"beta", "v2"} {
		if chance(40) {
			traffic = append(traffic, object{"revisionName": "r", "tag": tag})
		}
	}
	c := tableCase{
		Object:   newObject(kind, metadata, traffic),
		Settings: object{"configNetwork": configNetwork(), "configDomain": configDomain()},
	}
	if chance(20) {
		c.Cluster = []object{{"apiVersion": "v1", "kind": "Service", "metadata": object{
			"name": pick(name, "beta-"+name, "v2-"+name), "namespace": "prod",
			"labels": object{serving.RouteLabelKey: mostly(name, "cart"), networking.VisibilityLabelKey: pick("cluster-local", "x", "")},
		}}}
	}
	return c
}

func configNetwork() object {
	data := object{}
	for _, key := range []string{"domain-template", "domainTemplate"} {
		if chance(35) {
			data[key] = domainTemplate()
		}
	}
	for _, key := range []string{"tag-template", "tagTemplate"} {
		if chance(20) {
			data[key] = tagTemplate()
		}
	}
	for _, key := range []string{"external-domain-tls", "auto-tls", "autoTLS"} {
		if chance(25) {
			data[key] = pick("Enabled", "enabled", "Disabled", "true", "", " enabled")
		}
	}
	return data
}

func configDomain() object {
	data := object{}
	if chance(75) {
		data["example.com"] = mostly("", "\n", "# none", "{}", "null", "selector:", "selector: {}", "type: wildcard")
	}
	for range dice.IntN(4) {
		data[mostly(pick("a.org", "b.org", "z.org"), "svc.cluster.local", "_example", "A.org", "org", "x.org.")] = domainEntry()
	}
	return data
}

func domainEntry() string {
	if chance(3) {
		return pick("", "text", "- a", "selector: a", "selector: [a]", "selector: {a: [b]}", "selector: {a: b", "zone: eu")
	}
	var pairs []string
	for range 1 + dice.IntN(2) {
		pairs = append(pairs, pick(
			"zone: "+pick("eu", "us", `"eu"`, "'us'"),
			"v: "+pick("true", "yes", "True", "off", "N", `"yes"`, "1", "1.10", "1.0", `"1.10"`, "1.2.3", "~", `""`, "!!str yes",
				mostly("8", respelledNumbers...)),
			mostly("zone: eu", serving.ServiceLabelKey+": shop", networking.VisibilityLabelKey+": public"),
		))
	}
	key := mostly("selector", "Selector", `"selector"`)
	if chance(30) {
		return fmt.Sprintf("%s: {%s}", key, strings.Join(pairs, ", "))
	}
	return mostly("", "---\n", "# a\n", "type: wildcard\n", "other: [a, {b: c}]\n") + key + ":\n  " + strings.Join(pairs, "\n  ")
}

// Go reads these as numbers and prints them in another way.
var respelledNumbers = []string{"010", "0x8", "+8", "1_0", "1e0", "1.23456789"}
