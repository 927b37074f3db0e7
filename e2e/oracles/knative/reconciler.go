package main

import (
	"context"
	"errors"
	"strings"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	netv1alpha1 "knative.dev/networking/pkg/apis/networking/v1alpha1"
	netclient "knative.dev/networking/pkg/client/injection/client/fake"
	certificateinformer "knative.dev/networking/pkg/client/injection/informers/networking/v1alpha1/certificate"
	kubeclient "knative.dev/pkg/client/injection/kube/client/fake"
	serviceinformer "knative.dev/pkg/client/injection/kube/informers/core/v1/service"
	"knative.dev/pkg/configmap"
	"knative.dev/pkg/controller"
	"knative.dev/pkg/injection"
	"knative.dev/pkg/logging"
	"knative.dev/pkg/reconciler"
	v1 "knative.dev/serving/pkg/apis/serving/v1"
	servingclient "knative.dev/serving/pkg/client/injection/client/fake"
	configurationinformer "knative.dev/serving/pkg/client/injection/informers/serving/v1/configuration"
	revisioninformer "knative.dev/serving/pkg/client/injection/informers/serving/v1/revision"
	routeinformer "knative.dev/serving/pkg/client/injection/informers/serving/v1/route"
	routecontroller "knative.dev/serving/pkg/reconciler/route"

	. "tidegate/e2e/oracles/oracle"
)

// outcome is what one pass of the route controller returns and writes.
type outcome struct {
	err     error
	status  v1.RouteStatus
	ingress *netv1alpha1.Ingress
	ordered []*netv1alpha1.Certificate
}

// reconcile runs the real controller on fake clients. Of two objects with one name, the later counts.
func reconcile(c *Case, route *v1.Route, cluster []Object) *outcome {
	result := &outcome{}
	ctx := result.fakeCluster()
	Check(routeinformer.Get(ctx).Informer().GetIndexer().Add(route))
	fill[*corev1.Service](serviceinformer.Get(ctx).Informer(), cluster, "Service")
	fill[*v1.Configuration](configurationinformer.Get(ctx).Informer(), cluster, "Configuration")
	fill[*v1.Revision](revisioninformer.Get(ctx).Informer(), cluster, "Revision")
	fill[*netv1alpha1.Certificate](certificateinformer.Get(ctx).Informer(), cluster, "Certificate")

	impl := routecontroller.NewController(ctx, configmap.NewStaticWatcher(
		configMap("config-network", c.Settings["configNetwork"]), configMap("config-domain", c.Settings["configDomain"]),
		configMap("config-gc", nil), configMap("config-features", nil)))
	defer impl.WorkQueue().ShutDown()
	Check(impl.Reconciler.(reconciler.LeaderAware).Promote(reconciler.UniversalBucket(), func(reconciler.Bucket, types.NamespacedName) {}))
	result.err = impl.Reconciler.Reconcile(ctx, route.Namespace+"/"+route.Name)
	return result
}

// fakeCluster gives a controller empty informers, and clients whose writes go to record.
func (o *outcome) fakeCluster() context.Context {
	ctx := logging.WithLogger(context.Background(), zap.NewNop().Sugar())
	ctx = controller.WithEventRecorder(ctx, &record.FakeRecorder{})
	ctx, kube := kubeclient.With(ctx)
	ctx, net := netclient.With(ctx)
	ctx, serving := servingclient.With(ctx)
	for _, client := range []*clienttesting.Fake{&kube.Fake, &net.Fake, &serving.Fake} {
		client.PrependReactor("*", "*", o.record)
	}
	for _, inject := range injection.Default.GetInformerFactories() {
		ctx = inject(ctx)
	}
	for _, inject := range injection.Default.GetInformers() {
		ctx, _ = inject(ctx)
	}
	return ctx
}

// record stands in for the API server. Only the syntax of a core Service's name makes it refuse a write.
func (o *outcome) record(action clienttesting.Action) (bool, runtime.Object, error) {
	write, hasObject := action.(clienttesting.CreateAction)
	if !hasObject {
		return true, nil, nil
	}
	switch sent := write.GetObject().(type) {
	case *corev1.Service:
		if faults := validation.NameIsDNSLabel(sent.Name, false); len(faults) > 0 {
			return true, nil, errors.New(strings.Join(faults, ", "))
		}
	case *v1.Route:
		o.status = sent.Status
	case *netv1alpha1.Ingress:
		o.ingress = sent
	case *netv1alpha1.Certificate:
		o.ordered = append(o.ordered, sent)
	}
	return true, write.GetObject(), nil
}

func fill[T any](informer cache.SharedIndexInformer, cluster []Object, kind string) {
	for _, object := range cluster {
		if object["kind"] == kind {
			Check(informer.GetIndexer().Add(As[T](object)))
		}
	}
}

func configMap(name string, data any) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: As[map[string]string](data)}
}

const routeUID = "5b0e7c1a"

// storedRoute is the Route that the controller is handed for this object.
func storedRoute(from Object) *v1.Route {
	sent := Must(decode(from))
	sent.SetDefaults(context.Background())
	route := routeOf(Object{"kind": from["kind"], "metadata": from["metadata"], "spec": As[Object](sent)["spec"]})
	route.UID = routeUID
	return route
}
