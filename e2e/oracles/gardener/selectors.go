package main

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "tidegate/e2e/oracles/oracle"
)

// The labels of system objects, in this release or an older one, and a stranger.
var knownLabels = [][2]string{
	{"kubernetes.io/metadata.name", "kube-system"},
	{"kubernetes.io/metadata.name", "kube-system"},
	{"kubernetes.io/metadata.name", "default"},
	{"gardener.cloud/purpose", "kube-system"},
	{"shoot.gardener.cloud/no-cleanup", "true"},
	{"origin", "gardener"},
	{"role", "kube-system"},
	{"resources.gardener.cloud/managed-by", "gardener"},
	{"team", "shop"},
}

func selector() *metav1.LabelSelector {
	if OneIn(2) {
		return nil
	}
	s := &metav1.LabelSelector{}
	for range Pick(0, 1, 1, 1, 2) {
		label := Pick(knownLabels...)
		key, value := label[0], Pick(label[1], label[1], label[1], label[1], "other", "")
		if OneIn(50) {
			key = Pick("", "a b", "A.io/b", "a/b/c", strings.Repeat("a", 63), strings.Repeat("a", 64))
		}
		if OneIn(50) {
			value = Pick("a b", "-a", strings.Repeat("a", 63), strings.Repeat("a", 64))
		}
		if OneIn(5) {
			s.MatchLabels = map[string]string{key: value}
		} else {
			s.MatchExpressions = append(s.MatchExpressions, requirement(key, value))
		}
	}
	return s
}

func requirement(key, value string) metav1.LabelSelectorRequirement {
	r := metav1.LabelSelectorRequirement{Key: key}
	r.Operator = Pick[metav1.LabelSelectorOperator]("In", "NotIn", "NotIn", "Exists", "DoesNotExist")
	needsValues, hasWrongValues := r.Operator == "In" || r.Operator == "NotIn", OneIn(50)
	if needsValues != hasWrongValues {
		r.Values = Pick([]string{value}, []string{value}, []string{value, "default"})
	}
	if OneIn(50) {
		r.Operator = Pick[metav1.LabelSelectorOperator]("notin", "Gt", "")
	}
	return r
}
