package main

import (
	"fmt"
	"strings"

	"knative.dev/networking/pkg/apis/networking"
	"knative.dev/serving/pkg/apis/serving"

	. "tidegate/e2e/oracles/oracle"
)

func routeWithConfig() Case {
	kind, name := Pick("Route", "Service"), Mostly("shop", strings.Repeat("n", 58), strings.Repeat("n", 59))
	labels := Object{}
	if Chance(70) {
		labels["zone"] = Mostly(Pick("eu", "us"), "EU", "", "a_b")
	}
	if Chance(60) {
		labels["v"] = Pick("true", "false", "yes", "True", "1", "1.1", "1.10", "1.0", "8", "010", "1.2.3", "")
	}
	if Chance(10) {
		labels[networking.VisibilityLabelKey] = Pick("cluster-local", "public", "")
	}
	metadata := Object{"name": name, "labels": labels}
	if Chance(70) {
		metadata["annotations"] = Object{"sub": Mostly(Pick("eu", "a.b"), "", "-", strings.Repeat("abcdefghi.", 23)+"abcd"[Dice.IntN(4):])}
	}
	traffic := []Object{{"revisionName": "r", "percent": 100}}
	for _, tag := range []string{"beta", "v2"} {
		if Chance(40) {
			traffic = append(traffic, Object{"revisionName": "r", "tag": tag})
		}
	}
	c := Case{
		Object:   newObject(kind, metadata, traffic),
		Settings: Object{"configNetwork": configNetwork(), "configDomain": configDomain()},
	}
	if Chance(20) {
		c.Cluster = []Object{{"apiVersion": "v1", "kind": "Service", "metadata": Object{
			"name": Pick(name, "beta-"+name, "v2-"+name), "namespace": "prod",
			"labels": Object{serving.RouteLabelKey: Mostly(name, "cart"), networking.VisibilityLabelKey: Pick("cluster-local", "x", "")},
		}}}
	}
	return c
}

func configNetwork() Object {
	data := Object{}
	for _, key := range []string{"domain-template", "domainTemplate"} {
		if Chance(35) {
			data[key] = domainTemplate()
		}
	}
	for _, key := range []string{"tag-template", "tagTemplate"} {
		if Chance(20) {
			data[key] = tagTemplate()
		}
	}
	for _, key := range []string{"external-domain-tls", "auto-tls", "autoTLS"} {
		if Chance(25) {
			data[key] = Pick("Enabled", "enabled", "Disabled", "true", "", " enabled")
		}
	}
	return data
}

func configDomain() Object {
	data := Object{}
	if Chance(75) {
		data["example.com"] = Mostly("", "\n", "# none", "{}", "null", "selector:", "selector: {}", "type: wildcard")
	}
	for range Dice.IntN(4) {
		data[Mostly(Pick("a.org", "b.org", "z.org"), "svc.cluster.local", "_example", "A.org", "org", "x.org.")] = domainEntry()
	}
	return data
}

func domainEntry() string {
	if Chance(3) {
		return Pick("", "text", "- a", "selector: a", "selector: [a]", "selector: {a: [b]}", "selector: {a: b", "zone: eu")
	}
	var pairs []string
	for range 1 + Dice.IntN(2) {
		pairs = append(pairs, Pick(
			"zone: "+Pick("eu", "us", `"eu"`, "'us'"),
			"v: "+Pick("true", "yes", "True", "off", "N", `"yes"`, "1", "1.10", "1.0", `"1.10"`, "1.2.3", "~", `""`, "!!str yes",
				Mostly("8", respelledNumbers...)),
			Mostly("zone: eu", serving.ServiceLabelKey+": shop", networking.VisibilityLabelKey+": public"),
		))
	}
	key := Mostly("selector", "Selector", `"selector"`)
	if Chance(30) {
		return fmt.Sprintf("%s: {%s}", key, strings.Join(pairs, ", "))
	}
	return Mostly("", "---\n", "# a\n", "type: wildcard\n", "other: [a, {b: c}]\n") + key + ":\n  " + strings.Join(pairs, "\n  ")
}

// Go reads these as numbers and prints them in another way.
var respelledNumbers = []string{"010", "0x8", "+8", "1_0", "1e0", "1.23456789"}
