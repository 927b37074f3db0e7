package main

import (
	"github.com/gardener/gardener/pkg/gardenlet/operation/botanist/matchers"
	registration "k8s.io/api/admissionregistration/v1"

	. "tidegate/e2e/oracles/oracle"
)

// rule starts from a row of Gardener's table, and often misses it by one part. The misses find rows that only we have.
func rule() (r registration.RuleWithOperations) {
	row := Pick(matchers.WebhookConstraintMatchers...)
	switch Dice.IntN(6) {
	case 0:
		row = Pick(matchers.WebhookConstraintMatchersForLeases...)
	case 1:
		// Few rows are in the core group, but they have the most varied labels.
		for row.GVR.Group != "" {
			row = Pick(matchers.WebhookConstraintMatchers...)
		}
	}
	other := Pick(matchers.WebhookConstraintMatchers...).GVR
	near := func(exact string, misses ...string) string {
		return Pick(exact, exact, exact, exact, exact, "*", Pick(misses...))
	}

	resource := near(row.GVR.Resource, other.Resource, other.Resource, "statefulsets", "podsecuritypolicies", "events")
	if row.Subresource != "" {
		resource += "/" + near(row.Subresource, "status", "scale", "")
	} else if OneIn(5) {
		resource += "/" + Pick("*", "*", "status", "scale", "finalize", "approval", "", "*/*")
	}
	r.APIGroups = []string{near(row.GVR.Group, other.Group, "policy")}
	r.APIVersions = []string{near(row.GVR.Version, "v1", "v1alpha1", "v1beta1", "v1beta2")}
	r.Resources = []string{resource}
	r.Operations = []registration.OperationType{registration.OperationType(near(Pick("CREATE", "UPDATE"), "DELETE", "CONNECT"))}
	if OneIn(6) {
		r.APIGroups, r.Resources = append(r.APIGroups, other.Group), append(r.Resources, other.Resource)
		r.APIVersions, r.Operations = append(r.APIVersions, other.Version), append(r.Operations, registration.Update)
	}
	if OneIn(3) {
		r.Scope = new(Pick(registration.AllScopes, registration.ClusterScope, registration.NamespacedScope))
	}
	return r
}
