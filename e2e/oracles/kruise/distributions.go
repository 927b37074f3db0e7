package main

import (
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

func change() Case {
	c := Case{Object: distribution(), Settings: Mostly(nil, nil, nil, Object{"featureGateEnabled": false})}
	if Chance(50) {
		return c
	}
	c.Operation, c.OldObject = "UPDATE", As[Object](c.Object)
	if Chance(40) {
		c.OldObject["spec"] = Object{"resource": resource(), "targets": Object{"allNamespaces": true}}
	}
	if Chance(10) {
		for _, object := range []Object{c.Object, c.OldObject} {
			object["metadata"].(Object)["deletionTimestamp"] = "2030-01-01T00:00:00Z"
		}
	}
	return c
}

func distribution() Object {
	return Object{
		"apiVersion": "apps.kruise.io/v1alpha1", "kind": "ResourceDistribution", "metadata": metadata(),
		"spec": Object{"resource": resource(), "targets": rarely[any](targets(), nil, Object{}, []any{}, "all")},
	}
}

// rarely is for the many fields of one object, of which few should be odd at once.
func rarely[T any](usual T, odd ...T) T {
	if Chance(35) {
		return Mostly(usual, odd...)
	}
	return usual
}

func metadata() Object {
	meta := Object{"name": rarely("a", "", "A", "a.b", "a..b", "a_b", long(253), long(254))}
	if Chance(20) {
		meta["generateName"] = Mostly(Pick("a", "a-"), "-", "a.", "a.-", "a_-", "A-", long(254))
	}
	if Chance(20) {
		meta[Pick("labels", "annotations")] = Object{labelKey(): labelValue()}
	}
	if Chance(20) {
		meta["finalizers"] = []string{Pick("orphan", "own", labelKey()), Pick("foregroundDeletion", "a.b/c", "a.b/c")}
	}
	if Chance(20) {
		meta["ownerReferences"] = []Object{owner("1"), owner("2")}[Dice.IntN(2):]
	}
	if Chance(5) {
		meta["generation"] = Pick[any](0, 1, -1, "1")
	}
	return meta
}

func owner(uid string) Object {
	return Object{
		"apiVersion": Mostly("v1", "apps/v1", "/v1", "", "a/", "a/b/c"), "kind": Mostly("Pod", "Event", ""),
		"name": Mostly("owner", ""), "uid": Mostly(uid, ""), "controller": Chance(30),
	}
}

// resource is sound apart from what the webhook itself reads. The API server is the oracle for the rest.
func resource() any {
	resource := Object{
		"apiVersion": rarely[any]("v1", "/v1", "apps/v1", "a/b/c"),
		"kind":       rarely[any](Mostly("Secret", "ConfigMap"), "ConfigMap", "Pod", "secret", "SecretList", "", nil, 7),
		"metadata":   Object{"name": Mostly("copy", "other")},
	}
	if Chance(1) {
		resource["items"] = Pick[any](nil, []any{})
	}
	return rarely[any](resource, nil, Object{}, "text", []any{})
}

func targets() Object {
	targets := Object{}
	if Chance(30) {
		targets["allNamespaces"] = Mostly[any](Chance(50), nil, "true")
	}
	for _, list := range []string{"includedNamespaces", "excludedNamespaces"} {
		if Chance(50) {
			targets[list] = rarely[any](Object{"list": namespaces()}, nil, Object{}, Object{"list": nil}, []string{"a"})
		}
	}
	if Chance(50) {
		targets["namespaceLabelSelector"] = rarely[any](selector(), nil, Object{}, "a=b")
	}
	return targets
}

func namespaces() []any {
	list := make([]any, Dice.IntN(3))
	for i := range list {
		name := Mostly[any](Pick("a", "b", "c", "1", "d-e", "kube-system", long(63)), "", "A", "a.b", "-a", "a-", "é", long(64), nil, 1)
		list[i] = rarely[any](Object{"name": name}, nil, Object{}, "a")
	}
	return list
}

func selector() Object {
	expressions := make([]any, Dice.IntN(3))
	for i := range expressions {
		operator := Pick("In", "NotIn", "Exists", "DoesNotExist")
		values := Pick[any](nil, []any{})
		if strings.HasSuffix(operator, "In") != Chance(5) {
			values = []any{labelValue(), labelValue()}[Dice.IntN(2):]
		}
		expression := Object{"key": labelKey(), "operator": rarely(operator, "in", "Gt", "=", ""), "values": values}
		expressions[i] = rarely[any](expression, nil, Object{})
	}
	return Object{"matchExpressions": expressions, "matchLabels": Pick(nil, Object{labelKey(): labelValue()})}
}

func labelKey() string {
	return Mostly(Pick("app", "a.b/C_d", long(63)), "", "A.b/c", "a/b/c", "/a", "a-", "é", long(64), long(253)+"/a", long(254)+"/a")
}

func labelValue() any {
	return Mostly[any](Pick[any]("", "A.b_c", long(63), nil), "-a", "a b", long(64), 1)
}

func long(length int) string { return strings.Repeat("a", length) }
