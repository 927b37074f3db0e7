package main

import (
	"math/rand/v2"

	"github.com/gardener/gardener/pkg/gardenlet/operation/botanist/matchers"
	registration "k8s.io/api/admissionregistration/v1"
)

// rule starts from a row of Gardener's table, and often misses it by one part. The misses find rows that only we have.
func rule(random *rand.Rand) (r registration.RuleWithOperations) {
	row := pick(random, matchers.WebhookConstraintMatchers...)
	switch random.IntN(6) {
	case 0:
		row = pick(random, matchers.WebhookConstraintMatchersForLeases...)
	case 1:
		// Few rows are in the core group, but they have the most varied labels.
		for row.GVR.Group != "" {
			row = pick(random, matchers.WebhookConstraintMatchers...)
		}
	}
	other := pick(random, matchers.WebhookConstraintMatchers...).GVR
	near := func(exact string, misses ...string) string {
		return pick(random, exact, exact, exact, exact, exact, "*", pick(random, misses...))
	}

	resource := near(row.GVR.Resource, other.Resource, other.Resource, "statefulsets", "podsecuritypolicies", "events")
	if row.Subresource != "" {
		resource += "/" + near(row.Subresource, "status", "scale", "")
	} else if oneIn(random, 5) {
		resource += "/" + pick(random, "*", "*", "status", "scale", "finalize", "approval", "", "*/*")
	}
	r.APIGroups = []string{near(row.GVR.Group, other.Group, "policy")}
	r.APIVersions = []string{near(row.GVR.Version, "v1", "v1alpha1", "v1beta1", "v1beta2")}
	r.Resources = []string{resource}
	r.Operations = []registration.OperationType{registration.OperationType(near(pick(random, "CREATE", "UPDATE"), "DELETE", "CONNECT"))}
	if oneIn(random, 6) {
		r.APIGroups, r.Resources = append(r.APIGroups, other.Group), append(r.Resources, other.Resource)
		r.APIVersions, r.Operations = append(r.APIVersions, other.Version), append(r.Operations, registration.Update)
	}
	if oneIn(random, 3) {
		r.Scope = new(pick(random, registration.AllScopes, registration.ClusterScope, registration.NamespacedScope))
	}
	return r
}
