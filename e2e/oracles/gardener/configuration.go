package main

import (
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "tidegate/e2e/oracles/oracle"
)

// Configuration is a validating or mutating webhook configuration, cut down to what Gardener reads.
type Configuration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Webhooks          []Webhook `json:"webhooks"`
}

// Webhook is one item of a Configuration.
type Webhook struct {
	Name              string                            `json:"name"`
	Rules             []registration.RuleWithOperations `json:"rules,omitempty"`
	FailurePolicy     *registration.FailurePolicyType   `json:"failurePolicy,omitempty"`
	TimeoutSeconds    *int32                            `json:"timeoutSeconds,omitempty"`
	NamespaceSelector *metav1.LabelSelector             `json:"namespaceSelector,omitempty"`
	ObjectSelector    *metav1.LabelSelector             `json:"objectSelector,omitempty"`
}

// Write is a create, or an update if there is an old configuration.
type Write struct {
	New, Old *Configuration
}

func writeOf(c *Case) Write {
	return Write{New: As[*Configuration](c.Object), Old: As[*Configuration](c.OldObject)}
}

// keeps tells whether the update leaves this stored webhook as it was.
func (w Write) keeps(webhook Webhook) bool {
	return w.Old != nil && slices.ContainsFunc(w.Old.stored().Webhooks, func(old Webhook) bool {
		return equality.Semantic.DeepEqual(old, webhook)
	})
}

// stored gives a copy with the API server's defaults, which is all that Gardener ever sees.
func (c *Configuration) stored() *Configuration {
	policy, timeout := registration.Fail, int32(10)
	if c.APIVersion == registration.GroupName+"/v1beta1" {
		policy, timeout = registration.Ignore, 30
	}
	stored := As[*Configuration](c)
	for i := range stored.Webhooks {
		webhook := &stored.Webhooks[i]
		setDefault(&webhook.FailurePolicy, policy)
		setDefault(&webhook.TimeoutSeconds, timeout)
		setDefault(&webhook.NamespaceSelector, metav1.LabelSelector{})
		setDefault(&webhook.ObjectSelector, metav1.LabelSelector{})
		for j := range webhook.Rules {
			setDefault(&webhook.Rules[j].Scope, registration.AllScopes)
		}
	}
	return stored
}

func setDefault[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}

// malformedSelectors names the selectors that Kubernetes cannot parse.
func (w Webhook) malformedSelectors() (fields []string) {
	if _, err := metav1.LabelSelectorAsSelector(w.NamespaceSelector); err != nil {
		fields = append(fields, "namespaceSelector")
	}
	if _, err := metav1.LabelSelectorAsSelector(w.ObjectSelector); err != nil {
		fields = append(fields, "objectSelector")
	}
	return fields
}
