package main

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	"knative.dev/networking/pkg/apis/networking"
	netv1alpha1 "knative.dev/networking/pkg/apis/networking/v1alpha1"
	claiminformer "knative.dev/networking/pkg/client/injection/informers/networking/v1alpha1/clusterdomainclaim"
	"knative.dev/pkg/apis"
	duckv1 "knative.dev/pkg/apis/duck/v1"
	"knative.dev/pkg/client/injection/ducks/duck/v1/addressable"
	"knative.dev/pkg/configmap"
	"knative.dev/pkg/network"
	"knative.dev/pkg/reconciler"
	"knative.dev/serving/pkg/apis/serving"
	"knative.dev/serving/pkg/apis/serving/v1beta1"
	mappinginformer "knative.dev/serving/pkg/client/injection/informers/serving/v1beta1/domainmapping"
	"knative.dev/serving/pkg/reconciler/domainmapping"

	. "tidegate/e2e/oracles/oracle"
)

func domainMappingChange() Case {
	label, own := strings.Repeat("a", 63), network.GetClusterDomainName()
	name := "shop.example.com"
	if Chance(30) {
		name = Pick("shop", "", "a.b", "1.2", "*.example.com", "Shop.com", "a_b.com", "a..com", "-a.com", "shop.com.", label+".com", label+"a.com",
			strings.Repeat(label+".", 3)+label[Pick(1, 2):], own, "my"+own, "shop.prod.svc."+own, "a."+own+".com")
	}
	target := func() Object {
		return Pick(Object{"apiVersion": "serving.knative.dev/v1", "kind": Pick("Service", "Route")}, Object{"apiVersion": "v1", "kind": "Service"})
	}
	ref := target()
	cluster := []Object{Mostly(As[Object](ref), target()), target()}[:Pick(0, 1, 1, 1, 1, 2)]
	for _, object := range cluster {
		object["metadata"] = Object{"name": Mostly("shop", "cart"), "namespace": Mostly("prod", "test")}
	}
	if Chance(70) {
		cluster = append(cluster, Object{"apiVersion": "networking.internal.knative.dev/v1alpha1", "kind": "ClusterDomainClaim",
			"metadata": Object{"name": Mostly(name, "example.com")}, "spec": Object{"namespace": Mostly("prod", "test", "")}})
	}
	ref["name"] = "shop"
	if Chance(25) {
		odd := Pick([2]string{"name", ""}, [2]string{"kind", ""}, [2]string{"apiVersion", ""}, [2]string{"group", "serving.knative.dev"},
			[2]string{"group", ""}, [2]string{"namespace", Pick("prod", "test", "")})
		ref[odd[0]] = odd[1]
	} else if ref["kind"] == "Route" {
		ref["apiVersion"] = Mostly("serving.knative.dev/v1", "serving.knative.dev/v1beta1", "serving.knative.dev")
	}
	mapping := func(annotations map[string]string) Object {
		spec := Object{"ref": ref}
		if Chance(20) {
			spec["tls"] = Object{"secretName": Pick("a", "b")}
		}
		return Object{"apiVersion": "serving.knative.dev/v1beta1", "kind": "DomainMapping", "spec": spec,
			"metadata": Object{"name": name, "namespace": "prod", "generateName": Mostly("", "", "shop-"), "annotations": annotations}}
	}
	c := Case{Cluster: cluster, Settings: Object{"onMissingReference": "deny", "clusterDomain": own,
		"configNetwork": spellings(40, []string{"autocreate-cluster-domain-claims", "autocreateClusterDomainClaims"}, "true", "T", "false")}}
	if Chance(20) {
		users := func() map[string]string {
			return map[string]string{serving.CreatorAnnotation: Mostly("alice", "bob", ""), serving.UpdaterAnnotation: Pick("alice", "alice", "bob")}
		}
		c.Operation, c.Object, c.OldObject = "UPDATE", mapping(users()), mapping(users())
	} else {
		c.Object = mapping(spellings(8, networking.HTTPProtocolAnnotation, "enabled", "Redirected", "disabled", ""))
	}
	return c
}

// mapDomain asks the webhook, and then the reconciler about a new mapping that the webhook admits.
func mapDomain(c *Case) bool {
	ctx := apis.WithinCreate(context.Background())
	if c.OldObject != nil {
		old := As[*v1beta1.DomainMapping](c.OldObject)
		old.SetDefaults(ctx)
		ctx = apis.WithinUpdate(context.Background(), old)
	}
	sent := As[*v1beta1.DomainMapping](c.Object)
	sent.SetDefaults(ctx)
	var fields []string
	for _, fault := range sent.Validate(ctx).WrappedErrors() {
		for _, path := range fault.Paths {
			fields = append(fields, ourPath(path, fault.Message))
		}
	}
	if strings.HasSuffix(sent.Name, ".") {
		c.Deviation = "A name that ends in a dot is refused, as the API server refuses it."
		fields = append(fields, "metadata.name")
	}
	if len(fields) > 0 || c.OldObject != nil {
		c.Expect = FaultsAt(fields)
		// The HTTP protocol is the reconciler's to refuse, but the policy reports it along with these.
		c.Expect.OnlyFields = c.Expect.OnlyFields && networking.GetHTTPProtocol(sent.Annotations) != "disabled"
		return true
	}
	c.Expect = Expect{Allowed: new(reconcileMapping(c, sent) == nil)}
	return true
}

// reconcileMapping runs the real controller on fake clients.
func reconcileMapping(c *Case, mapping *v1beta1.DomainMapping) error {
	ctx := context.WithValue(new(outcome).fakeCluster(), addressable.Key{}, readyTargets(c.Cluster))
	mapping.Finalizers = []string{"domainmappings.serving.knative.dev"}
	Check(mappinginformer.Get(ctx).Informer().GetIndexer().Add(mapping))
	fill[*netv1alpha1.ClusterDomainClaim](claiminformer.Get(ctx).Informer(), c.Cluster, "ClusterDomainClaim")
	impl := domainmapping.NewController(ctx, configmap.NewStaticWatcher(
		configMap("config-network", c.Settings["configNetwork"]), configMap("config-features", nil)))
	defer impl.WorkQueue().ShutDown()
	Check(impl.Reconciler.(reconciler.LeaderAware).Promote(reconciler.UniversalBucket(), func(reconciler.Bucket, types.NamespacedName) {}))
	return impl.Reconciler.Reconcile(ctx, mapping.Namespace+"/"+mapping.Name)
}

// readyTargets serves the objects of a cluster to the controller, each with the address that it has once ready.
type readyTargets []Object

func (cluster readyTargets) Get(_ context.Context, wanted schema.GroupVersionResource) (cache.SharedIndexInformer, cache.GenericLister, error) {
	informer := cache.NewSharedIndexInformer(&cache.ListWatch{}, &duckv1.AddressableType{}, 0, cache.Indexers{})
	for _, object := range cluster {
		head := As[metav1.PartialObjectMetadata](object)
		if served, _ := meta.UnsafeGuessKindToResource(head.GroupVersionKind()); served == wanted {
			address := &duckv1.Addressable{URL: apis.HTTP(network.GetServiceHostname(head.Name, head.Namespace))}
			Check(informer.GetIndexer().Add(&duckv1.AddressableType{ObjectMeta: head.ObjectMeta, Status: duckv1.AddressStatus{Address: address}}))
		}
	}
	return informer, cache.NewGenericLister(informer.GetIndexer(), wanted.GroupResource()), nil
}
