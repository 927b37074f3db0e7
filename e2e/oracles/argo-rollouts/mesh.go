package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/validation"
	"github.com/argoproj/argo-rollouts/rollout/trafficrouting/apisix"
	"github.com/argoproj/argo-rollouts/rollout/trafficrouting/appmesh"
	"github.com/argoproj/argo-rollouts/rollout/trafficrouting/traefik"
	istioutil "github.com/argoproj/argo-rollouts/utils/istio"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/dynamic"

	. "tidegate/e2e/oracles/oracle"
)

const routingPath = "spec.strategy.canary.trafficRouting."

// validateMesh runs upstream's validation, and sets a weight through each router that it does not cover.
func validateMesh(c *Case) bool {
	// The controller encodes a Rollout again before it looks, which drops empty lists.
	rollout := As[*v1alpha1.Rollout](As[*v1alpha1.Rollout](c.Object))
	var fields []string
	for _, fault := range validation.ValidateRolloutStrategyCanary(rollout, field.NewPath("spec", "strategy", "canary")) {
		fields = append(fields, fault.Field)
	}
	canary, routing := rollout.Spec.Strategy.Canary, routingOf(rollout)
	if len(fields) == 0 && routing.Istio != nil && routing.Istio.DestinationRule == nil && (canary.StableService == "") != (canary.CanaryService == "") {
		c.Deviation = "Beside ping-pong, one unset Service is reported at its field and not at each route."
		c.Expect.Allowed = new(false)
		return true
	}
	if len(fields) > 0 {
		// The controller stops here, and the policy goes on to the router's objects.
		c.Expect = Expect{Allowed: new(false), Fields: fields}
		return true
	}
	cluster := meshCluster{objects: c.Cluster}
	for _, path := range slices.Concat(istioFaults(c, rollout, cluster), ambassadorFaults(rollout, cluster), appMeshFaults(rollout, cluster), weightFaults(rollout, cluster)) {
		fields = append(fields, routingPath+path)
	}
	c.Expect = FaultsAt(fields)
	return true
}

// isRefused counts a panic as a refusal.
func isRefused(attempt func() error) (refused bool) {
	defer func() { refused = recover() != nil || refused }()
	return attempt() != nil
}

// Each VirtualService is asked about alone, since upstream's paths lack the index.
func istioFaults(c *Case, rollout *v1alpha1.Rollout, cluster meshCluster) (paths []string) {
	istio := routingOf(rollout).Istio
	if istio == nil {
		return nil
	}
	if validation.ValidateRolloutVirtualServicesConfig(rollout) != nil {
		return []string{"istio"}
	}
	references := map[string]v1alpha1.IstioVirtualService{}
	for i, reference := range istio.VirtualServices {
		references[fmt.Sprintf("istio.virtualServices[%d]", i)] = reference
	}
	if istio.VirtualService != nil {
		references["istio.virtualService"] = *istio.VirtualService
	}
	for path, reference := range references {
		alone := rollout.DeepCopy()
		routingOf(alone).Istio.VirtualService, routingOf(alone).Istio.VirtualServices = &reference, nil
		namespace, name := istioutil.GetVirtualServiceNamespaceName(reference.Name)
		service, err := cluster.of("virtualservices", cmp.Or(namespace, rollout.Namespace)).Get(context.Background(), name, meta.GetOptions{})
		ask := func() error { return validation.ValidateVirtualService(alone, *service).ToAggregate() }
		switch {
		case err != nil || isRefused(ask):
			paths = append(paths, path)
		case len(reference.Routes) == 0 && len(routingOf(rollout).ManagedRoutes) > 0 && removeHeaderRoute(service) && isRefused(ask):
			c.Deviation = "A lone route is checked even while a managed route stands beside it."
			paths = append(paths, path)
		}
	}
	return paths
}

// removeHeaderRoute does what the controller's clean-up does, and tells whether there was one.
func removeHeaderRoute(service *unstructured.Unstructured) bool {
	routes, _, _ := unstructured.NestedSlice(service.Object, "spec", "http")
	if len(routes) < 2 || routes[0].(Object)["name"] != "testers" {
		return false
	}
	Check(unstructured.SetNestedSlice(service.Object, routes[1:], "spec", "http"))
	return true
}

func ambassadorFaults(rollout *v1alpha1.Rollout, cluster meshCluster) (paths []string) {
	ambassador := routingOf(rollout).Ambassador
	if ambassador == nil {
		return nil
	}
	// The controller checks this in a private function, before it validates.
	if len(ambassador.Mappings) == 0 {
		return []string{"ambassador.mappings"}
	}
	for i, name := range ambassador.Mappings {
		mapping, err := cluster.of("mappings", rollout.Namespace).Get(context.Background(), name, meta.GetOptions{})
		if err != nil || len(validation.ValidateAmbassadorMapping(*mapping)) > 0 {
			paths = append(paths, fmt.Sprintf("ambassador.mappings[%d]", i))
		}
	}
	return paths
}

func appMeshFaults(rollout *v1alpha1.Rollout, cluster meshCluster) []string {
	block := routingOf(rollout).AppMesh
	if block == nil || !isRefused(func() error {
		client, ctx := appmesh.NewResourceClient(cluster), context.Background()
		service := Must(client.GetVirtualServiceCR(ctx, rollout.Namespace, block.VirtualService.Name))
		router := Must(client.GetVirtualRouterCRForVirtualService(ctx, service))
		reconciler := appmesh.NewReconciler(appmesh.ReconcilerConfig{Rollout: rollout, Client: cluster, Recorder: noEvents{}})
		return errors.Join(validation.ValidateAppMeshResource(*router).ToAggregate(), reconciler.SetWeight(20))
	}) {
		return nil
	}
	return []string{"appMesh"}
}

func weightFaults(rollout *v1alpha1.Rollout, cluster meshCluster) (paths []string) {
	routing := routingOf(rollout)
	if routing.Traefik != nil && isRefused(func() error {
		client := cluster.of("traefikservices", rollout.Namespace)
		return traefik.NewReconciler(&traefik.ReconcilerConfig{Rollout: rollout, Client: client, Recorder: noEvents{}}).SetWeight(20)
	}) {
		paths = append(paths, "traefik")
	}
	if routing.Apisix != nil && isRefused(func() error {
		client := cluster.of("apisixroutes", rollout.Namespace)
		return apisix.NewReconciler(&apisix.ReconcilerConfig{Rollout: rollout, Client: client, Recorder: noEvents{}}).SetWeight(20)
	}) {
		paths = append(paths, "apisix.route")
	}
	return paths
}

// meshCluster is a dynamic client that serves a case's objects in any version, and forgets each update.
type meshCluster struct {
	dynamic.ResourceInterface
	objects           []Object
	plural, namespace string
}

func (m meshCluster) of(plural, namespace string) meshCluster {
	return meshCluster{objects: m.objects, plural: plural, namespace: namespace}
}

func (m meshCluster) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	return m.of(resource.Resource, "")
}

func (m meshCluster) Namespace(namespace string) dynamic.ResourceInterface {
	return m.of(m.plural, namespace)
}

func (m meshCluster) Get(_ context.Context, name string, _ meta.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	for _, stored := range m.objects {
		object := As[*unstructured.Unstructured](stored)
		if strings.ToLower(object.GetKind())+"s" == m.plural && object.GetNamespace() == m.namespace && object.GetName() == name {
			return object, nil
		}
	}
	return nil, errors.New("not found")
}

func (meshCluster) Update(_ context.Context, object *unstructured.Unstructured, _ meta.UpdateOptions, _ ...string) (*unstructured.Unstructured, error) {
	return object, nil
}
