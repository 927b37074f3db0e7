package main

import (
	"strings"

	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"
	networking "k8s.io/api/networking/v1"

	. "tidegate/e2e/oracles/oracle"
)

func ingressWithRecords() Case {
	annotations := Object{}
	if Chance(80) {
		annotations[ingressutil.ManagedAnnotations] = record()
	}
	if Chance(40) {
		annotations[ingressutil.ManagedActionsAnnotation] = joined(func() string {
			return Mostly(Pick("a:k", "b:l", " a: k"), "", ":", "a", "a:", "a:k:l", " ")
		})
	}
	return Case{Settings: Object{"strictLegacyRecord": true}, Object: Object{
		"apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
		"metadata": Object{"name": "shop", "namespace": "prod", "annotations": annotations},
	}}
}

func joined(item func() string) string {
	items := make([]string, Dice.IntN(4))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, ",")
}

func record() string {
	key := func() string {
		return Mostly(Pick(`"k"`, `"l"`), `null`, `""`, `1`, `true`, `[]`, `{}`, `"\ud800"`, `"\x"`, "\"\t\"", `'k'`, `"\u0000"`)
	}
	text := "{" + joined(func() string {
		return Mostly(Pick(`"a"`, `"b"`), `""`, `"\udc00"`, `a`, `1`) + Mostly(":", " :\n") +
			Mostly("["+joined(key)+"]", `null`, `"k"`, `{}`, `0`, `false`)
	}) + "}"
	return Mostly(text, "", " ", "null", " null\n", "[]", `""`, "a:k", text+text, text+",", "\ufeff"+text, "\r\n"+text+"\t", "\f"+text, text[:len(text)-1])
}

func readRecords(c *Case) bool {
	annotations := As[networking.Ingress](c.Object).Annotations
	var fields []string
	claims, err := ingressutil.NewManagedALBAnnotations(annotations[ingressutil.ManagedAnnotations])
	if err == nil && claims == nil {
		c.Deviation = "A record of null, which crashes the controller, is malformed."
	}
	if claims == nil {
		fields = append(fields, "metadata.annotations["+ingressutil.ManagedAnnotations+"]")
	}
	_, err = ingressutil.NewManagedALBActions(annotations[ingressutil.ManagedActionsAnnotation])
	if err != nil && c.Settings["strictLegacyRecord"] == true {
		fields = append(fields, "metadata.annotations["+ingressutil.ManagedActionsAnnotation+"]")
	}
	c.Expect = FaultsAt(fields)
	return true
}
