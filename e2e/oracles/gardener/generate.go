package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
)

const (
	validating = "ValidatingWebhookConfiguration"
	mutating   = "MutatingWebhookConfiguration"

	warningAnnotation = "gardener.cloud/warning"
)

func pick[T any](random *rand.Rand, choices ...T) T {
	return choices[random.IntN(len(choices))]
}

func oneIn(random *rand.Rand, n int) bool {
	return random.IntN(n) == 0
}

func write(random *rand.Rand) Write {
	w := Write{New: configuration(random, "guard", pick(random, "v1", "v1", "v1", "v1beta1"))}
	if !oneIn(random, 5) {
		return w
	}
	w.Old = pick(random, recode[*Configuration](w.New), w.New.stored())
	for i := range w.Old.Webhooks {
		old := &w.Old.Webhooks[i]
		other := webhook(random, old.Name)
		switch random.IntN(7) {
		case 0:
			old.Name = "renamed.example.com"
		case 1:
			old.Rules = other.Rules
		case 2:
			old.FailurePolicy = other.FailurePolicy
		case 3:
			old.TimeoutSeconds = other.TimeoutSeconds
		case 4:
			old.NamespaceSelector = other.NamespaceSelector
		case 5:
			old.ObjectSelector = other.ObjectSelector
		}
	}
	slices.Reverse(w.Old.Webhooks)
	return w
}

// configurations gives what a cluster has stored.
func configurations(random *rand.Rand) (stored []*Configuration) {
	for i := range pick(random, 0, 1, 1, 1, 2, 2) {
		stored = append(stored, configuration(random, fmt.Sprint("guard-", i), "v1").stored())
	}
	return stored
}

func configuration(random *rand.Rand, name, version string) *Configuration {
	c := &Configuration{}
	c.APIVersion, c.Kind, c.Name = registration.GroupName+"/"+version, pick(random, validating, mutating), name
	if oneIn(random, 8) {
		c.Labels = pick(random,
			map[string]string{"resources.gardener.cloud/managed-by": pick(random, "gardener", "other")},
			map[string]string{"app": pick(random, "gardener-resource-manager", "other")},
			map[string]string{"remediation.webhook.shoot.gardener.cloud/exclude": pick(random, "true", "True")},
		)
	}
	if oneIn(random, 20) {
		c.Annotations = map[string]string{warningAnnotation: pick(random, "modified", "")}
	}
	for i := range pick(random, 1, 1, 1, 1, 2) {
		c.Webhooks = append(c.Webhooks, webhook(random, fmt.Sprintf("w%d.example.com", i)))
	}
	return c
}

func webhook(random *rand.Rand, name string) Webhook {
	w := Webhook{Name: name, NamespaceSelector: selector(random), ObjectSelector: selector(random)}
	w.FailurePolicy = pick(random, nil, new(registration.Fail), new(registration.Fail), new(registration.Ignore))
	if !oneIn(random, 4) {
		w.TimeoutSeconds = new(pick[int32](random, 1, 3, 4, 10, 15, 16, 30))
	}
	for range pick(random, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2) {
		w.Rules = append(w.Rules, rule(random))
	}
	return w
}
