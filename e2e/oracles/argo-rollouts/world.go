package main

import (
	"maps"
	"slices"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "tidegate/e2e/oracles/oracle"
)

// world is what the controller works on in the request's namespace.
type world struct {
	Rollouts  []*v1alpha1.Rollout
	Ingresses map[string]Object
	// Switches that only a difference turns on.
	RelaxedServiceNames, WholeEntries bool
}

// difference is a row of a README's "Differences from upstream", as the edit to the world after which
// upstream's code answers as the policy means to.
type difference struct {
	reason string
	edit   func(*world)
}

func metaOf(object Object) meta.ObjectMeta { return As[meta.ObjectMeta](object["metadata"]) }

// newWorld puts the request's object first, in place of any stored copy.
func newWorld(c *Case, mode ingressutil.IngressMode) *world {
	w, sent := &world{Ingresses: map[string]Object{}}, metaOf(c.Object)
	for i, object := range slices.Concat([]Object{c.Object}, c.Cluster) {
		switch its := metaOf(object); {
		case its.Namespace != sent.Namespace, i > 0 && its.Name == sent.Name && object["kind"] == c.Object["kind"]:
		case object["kind"] == "Ingress" && wrap(object).Mode() == mode:
			w.Ingresses[its.Name] = object
		case object["kind"] == "Rollout" && its.DeletionTimestamp == nil:
			w.Rollouts = append(w.Rollouts, As[*v1alpha1.Rollout](As[*v1alpha1.Rollout](object)))
		}
	}
	return w
}

func (w *world) serve() *apiServer { return &apiServer{ingresses: maps.Clone(w.Ingresses)} }

// answer asks again after each difference, and notes the last one that changed upstream's answer.
func answer[T comparable](c *Case, w *world, ask func(*world) T, differences []difference) T {
	said := ask(w)
	for _, difference := range differences {
		before := Encode(w)
		if difference.edit(w); slices.Equal(before, Encode(w)) {
			continue
		}
		if again := ask(w); again != said {
			said, c.Deviation = again, difference.reason
		}
	}
	return said
}
