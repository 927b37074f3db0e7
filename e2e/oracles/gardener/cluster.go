package main

import (
	"context"

	"github.com/gardener/gardener/pkg/client/kubernetes"
	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "tidegate/e2e/oracles/oracle"
)

// cluster holds webhook configurations and nothing else. A call other than List or Patch panics.
type cluster struct {
	client.Client
	configurations []*Configuration
}

func (c *cluster) List(_ context.Context, list client.ObjectList, options ...client.ListOption) error {
	selector := (&client.ListOptions{}).ApplyOptions(options).LabelSelector
	ofKind := func(kind string) (items []*Configuration) {
		for _, configuration := range c.configurations {
			if configuration.Kind == kind && selector.Matches(labels.Set(configuration.Labels)) {
				items = append(items, configuration)
			}
		}
		return items
	}
	switch list := list.(type) {
	case *registration.ValidatingWebhookConfigurationList:
		list.Items = As[[]registration.ValidatingWebhookConfiguration](ofKind(validating))
	case *registration.MutatingWebhookConfigurationList:
		list.Items = As[[]registration.MutatingWebhookConfiguration](ofKind(mutating))
	}
	return nil
}

// Patch stores the object that the patch was made from, since nobody else writes.
func (c *cluster) Patch(_ context.Context, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
	for i, configuration := range c.configurations {
		if configuration.Name == object.GetName() {
			c.configurations[i] = As[*Configuration](object)
		}
	}
	return nil
}

type clientSet struct {
	kubernetes.Interface
	cluster *cluster
}

func (s clientSet) Client() client.Client {
	return s.cluster
}

func (c *cluster) connect() (_ kubernetes.Interface, isRunning bool, _ error) {
	return clientSet{cluster: c}, true, nil
}
