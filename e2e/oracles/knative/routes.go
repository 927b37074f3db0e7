package main

import (
	"strings"

	"knative.dev/serving/pkg/apis/serving"
)

func newObject(kind string, metadata object, traffic any) object {
	spec := object{}
	if traffic != nil {
		spec["traffic"] = traffic
	}
	if kind == "Service" {
		spec["template"] = object{"spec": object{"containers": []object{{"image": "shop"}}}}
	}
	metadata["namespace"] = "prod"
	return object{"apiVersion": "serving.knative.dev/v1", "kind": kind, "metadata": metadata, "spec": spec}
}

func routeChange() tableCase { return change(pick("Route", "Route", "Service")) }

func routeToDefault() tableCase {
	c := change("Route")
	c.Request = object{"userInfo": object{"username": mostly(pick("ann", "bob"), "")}}
	if chance(15) {
		c.Settings = object{"recordUser": false}
	}
	return c
}

func change(kind string) tableCase {
	c := tableCase{Object: newObject(kind, metadata(), traffic(kind))}
	if chance(60) {
		return c
	}
	c.Operation, c.OldObject = "UPDATE", must(convert[object](c.Object))
	spec := c.OldObject["spec"].(object)
	if chance(30) {
		spec["traffic"] = traffic(kind)
	} else if targets, _ := spec["traffic"].([]any); len(targets) > 0 && chance(50) {
		// Spelling out a default is no change to the spec.
		edit := pick(object{"percent": 0}, object{"latestRevision": true}, object{"latestRevision": nil}, object{"tag": ""})
		for key, value := range edit {
			pick(targets...).(object)[key] = value
		}
	}
	if chance(40) {
		annotations := c.OldObject["metadata"].(object)["annotations"].(object)
		annotations[pick(serving.CreatorAnnotation, serving.UpdaterAnnotation)] = pick("ann", "bob", "")
	}
	return c
}

func metadata() object {
	annotations := object{}
	meta := object{"name": mostly("shop", oddName(), oddName(), ""), "annotations": annotations}
	if chance(10) {
		meta["name"], meta["generateName"] = pick("", "shop"), pick("shop", oddName())+pick("", "-", "-", "--")
	}
	for _, key := range []string{serving.CreatorAnnotation, serving.UpdaterAnnotation} {
		if chance(30) {
			annotations[key] = pick("ann", "bob", "")
		}
	}
	for _, key := range []string{"rollout-duration", "rolloutDuration"} {
		if chance(15) {
			annotations["serving.knative.dev/"+key] = duration()
		}
	}
	if chance(6) {
		annotations[pick("autoscaling.knative.dev/min-scale", "autoscaling.knative.dev", "autoscaling.knative.devx/a",
			"x.autoscaling.knative.dev/a", "Autoscaling.knative.dev/a", "serving.knative.dev/other")] = pick("1", "")
	}
	if chance(10) {
		meta["labels"] = object{serving.ServiceLabelKey: mostly("shop", "cart", "")}
	}
	if chance(10) || meta["labels"] != nil && chance(70) {
		meta["ownerReferences"] = []object{{
			"apiVersion": pick("serving.knative.dev/v1", "v1"), "kind": mostly("Service", "service", "Route"),
			"name": mostly("shop", "cart"), "controller": chance(50),
		}}
	}
	return meta
}

func traffic(kind string) any {
	if chance(5) {
		return pick[any](nil, []object{})
	}
	targets := make([]object, 1+dice.IntN(3))
	left := 100
	for i := range targets {
		share := left
		if i < len(targets)-1 {
			share = pick(0, left, dice.IntN(left+1))
		}
		left -= share
		targets[i] = target(kind, share)
	}
	if len(targets) > 1 && chance(4) {
		targets[0]["percent"], targets[1]["percent"] = 101, -1
	}
	return targets
}

func target(kind string, share int) object {
	t := object{}
	if share > 0 || chance(40) {
		t["percent"] = mostly(share, share+1, share-1, 100)
	}
	if chance(50) {
		t["revisionName"] = mostly("shop-1", oddName(), oddName()+"/"+oddName(), "a.b/"+oddName())
	} else if kind == "Route" {
		t["configurationName"] = mostly("shop", oddName(), oddName()+"/a")
	}
	if chance(30) {
		t["latestRevision"] = (t["revisionName"] == nil) != chance(10)
	}
	if chance(40) {
		t["tag"] = mostly(pick("a", "beta", "v1", "v-2", "old"), oddName())
	}
	if chance(10) {
		t[pick("percent", "revisionName", "configurationName", "latestRevision", "tag", "url", "url")] =
			pick[any](nil, nil, "", "", "shop", "http://shop.example.com", "50", true, 0, 1.5, []any{})
	}
	return t
}

func oddName() string {
	if chance(35) {
		return strings.Repeat("a", pick(62, 63, 64, 253, 254))
	}
	name := ""
	for range dice.IntN(5) {
		name += pick("a", "a", "z", "0", "9", "-", "-", ".", "_", "A", "é", " ", "/")
	}
	return name
}

const longestDuration = "9223372036854775807ns"

func duration() string {
	if chance(20) {
		return pick("", "0", "-0", "+0", "60", "1d", " 1s", "s", "9223372036s", "9223372037s", "2562047h47m16s",
			longestDuration, "0.9999999999999999999s", "1.0000000001s", "0.0166666666666666667m")
	}
	text := mostly("", "-", "+")
	for range 1 + dice.IntN(2) {
		text += pick("0", "1", "90", "1.5", ".5", "2.", "0.1", "2000", "1000000") +
			mostly(pick("s", "m", "h", "ms"), "us", "µs", "μs", "ns", "S", "")
	}
	return text
}
