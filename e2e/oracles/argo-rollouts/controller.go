package main

import (
	"fmt"
	"io"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	"github.com/argoproj/argo-rollouts/rollout/trafficrouting"
	"github.com/argoproj/argo-rollouts/rollout/trafficrouting/alb"
	"github.com/argoproj/argo-rollouts/rollout/trafficrouting/nginx"
	"github.com/argoproj/argo-rollouts/utils/aws"
	events "github.com/argoproj/argo-rollouts/utils/record"
	"github.com/sirupsen/logrus"
	"k8s.io/apimachinery/pkg/runtime"

	. "tidegate/e2e/oracles/oracle"
)

// atRest is the step of a Rollout with no release under way, which is also how each one starts.
const atRest = -1

func init() {
	logrus.SetOutput(io.Discard)
	logrus.SetLevel(logrus.PanicLevel)
	// Only the verification of weights asks AWS, and the real client would look for credentials.
	aws.NewClient = aws.FakeNewClientFunc(nil)
}

type noEvents struct{ events.EventRecorder }

func (noEvents) Eventf(runtime.Object, events.EventOptions, string, ...any) {}

func routingOf(rollout *v1alpha1.Rollout) *v1alpha1.RolloutTrafficRouting {
	return rollout.Spec.Strategy.Canary.TrafficRouting
}

func (s *apiServer) routers(rollout *v1alpha1.Rollout) (routers []trafficrouting.TrafficRoutingReconciler) {
	if routingOf(rollout).Nginx != nil {
		kind := v1alpha1.SchemeGroupVersion.WithKind("Rollout")
		routers = append(routers, nginx.NewReconciler(nginx.ReconcilerConfig{Rollout: rollout, Recorder: noEvents{}, IngressWrapper: s, ControllerKind: kind}))
	}
	if routingOf(rollout).ALB != nil {
		routers = append(routers, Must(alb.NewReconciler(alb.ReconcilerConfig{Rollout: rollout, Recorder: noEvents{}, IngressWrapper: s})))
	}
	return routers
}

// reconcile makes the calls that the controller makes at one step, in its order. A panic is an error.
func (s *apiServer) reconcile(rollout *v1alpha1.Rollout, step int) (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("panic: %v", crash)
		}
	}()
	steps, weight := rollout.Spec.Strategy.Canary.Steps, int32(0)
	for _, passed := range steps[:step+1] {
		if passed.SetWeight != nil {
			weight = *passed.SetWeight
		}
	}
	for _, router := range s.routers(rollout) {
		if step == atRest {
			err = router.RemoveManagedRoutes()
		} else {
			err = router.SetHeaderRoute(steps[step].SetHeaderRoute)
		}
		if err == nil {
			err = router.SetWeight(weight)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// advance takes a Rollout from rest to the step in its status, or as far as it gets.
func (s *apiServer) advance(rollout *v1alpha1.Rollout) {
	current := rollout.Status.CurrentStepIndex
	for step := atRest; s.reconcile(rollout, step) == nil && current != nil && step < int(*current); {
		step++
	}
}
