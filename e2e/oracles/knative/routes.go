package main

import (
	"strings"

	"knative.dev/serving/pkg/apis/serving"

	. "tidegate/e2e/oracles/oracle"
)

func newObject(kind string, metadata Object, traffic any) Object {
	spec := Object{}
	if traffic != nil {
		spec["traffic"] = traffic
	}
	if kind == "Service" {
		spec["template"] = Object{"spec": Object{"containers": []Object{{"image": "shop"}}}}
	}
	metadata["namespace"] = "prod"
	return Object{"apiVersion": "serving.knative.dev/v1", "kind": kind, "metadata": metadata, "spec": spec}
}

func routeChange() Case { return change(Pick("Route", "Route", "Service")) }

func routeToDefault() Case {
	c := change("Route")
	c.Request = Object{"userInfo": Object{"username": Mostly(Pick("ann", "bob"), "")}}
	if Chance(15) {
		c.Settings = Object{"recordUser": false}
	}
	return c
}

func change(kind string) Case {
	c := Case{Object: newObject(kind, metadata(), traffic(kind))}
	if Chance(60) {
		return c
	}
	c.Operation, c.OldObject = "UPDATE", As[Object](c.Object)
	spec := c.OldObject["spec"].(Object)
	if Chance(30) {
		spec["traffic"] = traffic(kind)
	} else if targets, _ := spec["traffic"].([]any); len(targets) > 0 && Chance(50) {
		// Spelling out a default is no change to the spec.
		edit := Pick(Object{"percent": 0}, Object{"latestRevision": true}, Object{"latestRevision": nil}, Object{"tag": ""})
		for key, value := range edit {
			Pick(targets...).(Object)[key] = value
		}
	}
	if Chance(40) {
		annotations := c.OldObject["metadata"].(Object)["annotations"].(Object)
		annotations[Pick(serving.CreatorAnnotation, serving.UpdaterAnnotation)] = Pick("ann", "bob", "")
	}
	return c
}

func metadata() Object {
	annotations := Object{}
	meta := Object{"name": Mostly("shop", oddName(), oddName(), ""), "annotations": annotations}
	if Chance(10) {
		meta["name"], meta["generateName"] = Pick("", "shop"), Pick("shop", oddName())+Pick("", "-", "-", "--")
	}
	for _, key := range []string{serving.CreatorAnnotation, serving.UpdaterAnnotation} {
		if Chance(30) {
			annotations[key] = Pick("ann", "bob", "")
		}
	}
	for _, key := range []string{"rollout-duration", "rolloutDuration"} {
		if Chance(15) {
			annotations["serving.knative.dev/"+key] = duration()
		}
	}
	if Chance(6) {
		annotations[Pick("autoscaling.knative.dev/min-scale", "autoscaling.knative.dev", "autoscaling.knative.devx/a",
			"x.autoscaling.knative.dev/a", "Autoscaling.knative.dev/a", "serving.knative.dev/other")] = Pick("1", "")
	}
	if Chance(10) {
		meta["labels"] = Object{serving.ServiceLabelKey: Mostly("shop", "cart", "")}
	}
	if Chance(10) || meta["labels"] != nil && Chance(70) {
		meta["ownerReferences"] = []Object{{
			"apiVersion": Pick("serving.knative.dev/v1", "v1"), "kind": Mostly("Service", "service", "Route"),
			"name": Mostly("shop", "cart"), "controller": Chance(50),
		}}
	}
	return meta
}

func traffic(kind string) any {
	if Chance(5) {
		return Pick[any](nil, []Object{})
	}
	targets := make([]Object, 1+Dice.IntN(3))
	left := 100
	for i := range targets {
		share := left
		if i < len(targets)-1 {
			share = Pick(0, left, Dice.IntN(left+1))
		}
		left -= share
		targets[i] = target(kind, share)
	}
	if len(targets) > 1 && Chance(4) {
		targets[0]["percent"], targets[1]["percent"] = 101, -1
	}
	return targets
}

func target(kind string, share int) Object {
	t := Object{}
	if share > 0 || Chance(40) {
		t["percent"] = Mostly(share, share+1, share-1, 100)
	}
	if Chance(50) {
		t["revisionName"] = Mostly("shop-1", oddName(), oddName()+"/"+oddName(), "a.b/"+oddName())
	} else if kind == "Route" {
		t["configurationName"] = Mostly("shop", oddName(), oddName()+"/a")
	}
	if Chance(30) {
		t["latestRevision"] = (t["revisionName"] == nil) != Chance(10)
	}
	if Chance(40) {
		t["tag"] = Mostly(Pick("a", "beta", "v1", "v-2", "old"), oddName())
	}
	if Chance(10) {
		t[Pick("percent", "revisionName", "configurationName", "latestRevision", "tag", "url", "url")] =
			Pick[any](nil, nil, "", "", "shop", "http://shop.example.com", "50", true, 0, 1.5, []any{})
	}
	return t
}

func oddName() string {
	if Chance(35) {
		return strings.Repeat("a", Pick(62, 63, 64, 253, 254))
	}
	name := ""
	for range Dice.IntN(5) {
		name += Pick("a", "a", "z", "0", "9", "-", "-", ".", "_", "A", "é", " ", "/")
	}
	return name
}

const longestDuration = "9223372036854775807ns"

func duration() string {
	if Chance(20) {
		return Pick("", "0", "-0", "+0", "60", "1d", " 1s", "s", "9223372036s", "9223372037s", "2562047h47m16s",
			longestDuration, "0.9999999999999999999s", "1.0000000001s", "0.0166666666666666667m")
	}
	text := Mostly("", "-", "+")
	for range 1 + Dice.IntN(2) {
		text += Pick("0", "1", "90", "1.5", ".5", "2.", "0.1", "2000", "1000000") +
			Mostly(Pick("s", "m", "h", "ms"), "us", "µs", "μs", "ns", "S", "")
	}
	return text
}
