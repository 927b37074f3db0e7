package main

import (
	"math/rand/v2"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

func selector(random *rand.Rand) *metav1.LabelSelector {
	if oneIn(random, 2) {
		return nil
	}
	s := &metav1.LabelSelector{}
	for range pick(random, 0, 1, 1, 1, 2) {
		label := pick(random, knownLabels...)
		key, value := label[0], pick(random, label[1], label[1], label[1], label[1], "other", "")
		if oneIn(random, 50) {
			key = pick(random, "", "a b", "A.io/b", "a/b/c", strings.Repeat("a", 63), strings.Repeat("a", 64))
		}
		if oneIn(random, 50) {
			value = pick(random, "a b", "-a", strings.Repeat("a", 63), strings.Repeat("a", 64))
		}
		if oneIn(random, 5) {
			s.MatchLabels = map[string]string{key: value}
		} else {
			s.MatchExpressions = append(s.MatchExpressions, requirement(random, key, value))
		}
	}
	return s
}

func requirement(random *rand.Rand, key, value string) metav1.LabelSelectorRequirement {
	r := metav1.LabelSelectorRequirement{Key: key}
	r.Operator = pick[metav1.LabelSelectorOperator](random, "In", "NotIn", "NotIn", "Exists", "DoesNotExist")
	needsValues, hasWrongValues := r.Operator == "In" || r.Operator == "NotIn", oneIn(random, 50)
	if needsValues != hasWrongValues {
		r.Values = pick(random, []string{value}, []string{value}, []string{value, "default"})
	}
	if oneIn(random, 50) {
		r.Operator = pick[metav1.LabelSelectorOperator](random, "notin", "Gt", "")
	}
	return r
}
