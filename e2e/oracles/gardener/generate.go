package main

import (
	"fmt"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"

	. "tidegate/e2e/oracles/oracle"
)

const (
	validating = "ValidatingWebhookConfiguration"
	mutating   = "MutatingWebhookConfiguration"

	warningAnnotation = "gardener.cloud/warning"
)

func write() Case {
	w := Write{New: configuration("guard", Pick("v1", "v1", "v1", "v1beta1"))}
	if !OneIn(5) {
		return Case{Object: As[Object](w.New)}
	}
	w.Old = Pick(As[*Configuration](w.New), w.New.stored())
	for i := range w.Old.Webhooks {
		old := &w.Old.Webhooks[i]
		other := webhook(old.Name)
		switch Dice.IntN(7) {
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
	return Case{Operation: "UPDATE", Object: As[Object](w.New), OldObject: As[Object](w.Old)}
}

// configurations gives what a cluster has stored.
func configurations() (stored []*Configuration) {
	for i := range Pick(0, 1, 1, 1, 2, 2) {
		stored = append(stored, configuration(fmt.Sprint("guard-", i), "v1").stored())
	}
	return stored
}

func configuration(name, version string) *Configuration {
	c := &Configuration{}
	c.APIVersion, c.Kind, c.Name = registration.GroupName+"/"+version, Pick(validating, mutating), name
	if OneIn(8) {
		c.Labels = Pick(
			map[string]string{"resources.gardener.cloud/managed-by": Pick("gardener", "other")},
			map[string]string{"app": Pick("gardener-resource-manager", "other")},
			map[string]string{"remediation.webhook.shoot.gardener.cloud/exclude": Pick("true", "True")},
		)
	}
	if OneIn(20) {
		c.Annotations = map[string]string{warningAnnotation: Pick("modified", "")}
	}
	for i := range Pick(1, 1, 1, 1, 2) {
		c.Webhooks = append(c.Webhooks, webhook(fmt.Sprintf("w%d.example.com", i)))
	}
	return c
}

func webhook(name string) Webhook {
	w := Webhook{Name: name, NamespaceSelector: selector(), ObjectSelector: selector()}
	w.FailurePolicy = Pick(nil, new(registration.Fail), new(registration.Fail), new(registration.Ignore))
	if !OneIn(4) {
		w.TimeoutSeconds = new(Pick[int32](1, 3, 4, 10, 15, 16, 30))
	}
	for range Pick(0, 1, 1, 1, 1, 1, 1, 1, 2, 2) {
		w.Rules = append(w.Rules, rule())
	}
	return w
}
