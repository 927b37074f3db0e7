package main

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "tidegate/e2e/oracles/oracle"
)

func remediate(c *Case) bool {
	write := writeOf(c)
	before, after := write.New.stored(), remediated(write.New.stored())
	webhooks := As[[]Webhook](write.New.Webhooks)
	var changed, rejected []string
	for i, stored := range before.Webhooks {
		repaired, fields := withChanges(webhooks[i], stored, after.Webhooks[i])
		switch {
		case len(fields) == 0:
		case write.keeps(stored):
			c.Deviation = keptByUpdate
		case len(stored.malformedSelectors()) > 0:
			c.Deviation = "A webhook with a malformed selector is not repaired."
			if hibernationReason(before) == reasonProblematic {
				rejected = append(rejected, faults(i, stored)...)
			}
		default:
			webhooks[i], changed = repaired, append(changed, pathsOf(i, fields)...)
		}
	}

	c.Expect = FaultsAt(rejected)
	if len(rejected) == 0 && len(changed) > 0 {
		// Gardener's own note is prose, where ours lists the paths.
		annotations := Object{warningAnnotation: "tidegate changed: " + strings.Join(changed, ", ")}
		c.Expect.Patch = Object{"metadata": Object{"annotations": annotations}, "webhooks": webhooks}
		c.Expect.Warns = new(true)
	}
	return true
}

// withChanges carries Gardener's edits over to the webhook as it was sent, which has no defaults.
func withChanges(sent, before, after Webhook) (_ Webhook, fields []string) {
	if *after.TimeoutSeconds != *before.TimeoutSeconds {
		sent.TimeoutSeconds, fields = after.TimeoutSeconds, append(fields, "timeoutSeconds")
	}
	if *after.FailurePolicy != *before.FailurePolicy {
		sent.FailurePolicy, fields = after.FailurePolicy, append(fields, "failurePolicy")
	}
	if sortAdded(before.ObjectSelector, after.ObjectSelector) {
		sent.ObjectSelector, fields = after.ObjectSelector, append(fields, "objectSelector")
	}
	if sortAdded(before.NamespaceSelector, after.NamespaceSelector) {
		sent.NamespaceSelector, fields = after.NamespaceSelector, append(fields, "namespaceSelector")
	}
	return sent, fields
}

// sortAdded orders the requirements that Gardener appended in map order, and tells whether there are any.
func sortAdded(before, after *metav1.LabelSelector) bool {
	added := after.MatchExpressions[len(before.MatchExpressions):]
	slices.SortFunc(added, func(a, b metav1.LabelSelectorRequirement) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), slices.Compare(a.Values, b.Values))
	})
	return len(added) > 0
}
