package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/validation"
	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"
	extensions "k8s.io/api/extensions/v1beta1"
	networking "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	apiversion "k8s.io/apimachinery/pkg/version"

	. "tidegate/e2e/oracles/oracle"
)

func validate(c *Case) bool {
	// The controller encodes a Rollout again before it looks, which drops empty lists.
	rollout := As[*v1alpha1.Rollout](As[*v1alpha1.Rollout](c.Object))
	var fields []string
	for _, fault := range validation.ValidateRolloutStrategyCanary(rollout, field.NewPath("spec", "strategy", "canary")) {
		fields = append(fields, fault.Field)
	}
	ingresses := ingressesOf(c)
	fields = append(fields, albFaults(rollout.DeepCopy(), ingresses)...)
	nginx := nginxFaults(rollout.DeepCopy(), ingresses)
	if rollout.Spec.Strategy.Canary.TrafficRouting.ALB != nil && len(nginx) > 0 && strings.Contains(nginx[0], "stableIngress") {
		c.Deviation = "With both routers, the nginx Ingresses are checked too."
	}
	c.Expect = FaultsAt(append(fields, nginx...))
	return true
}

// Each router is asked alone, since upstream holds an Ingress that both name to one rule only.
func albFaults(rollout *v1alpha1.Rollout, ingresses map[string]*ingressutil.Ingress) []string {
	canary := rollout.Spec.Strategy.Canary
	canary.TrafficRouting.Nginx = nil
	if fault, found := errors.AsType[*field.Error](validation.ValidateRolloutAlbIngressesConfig(rollout)); found {
		return []string{fault.Field}
	}
	alb := canary.TrafficRouting.ALB
	if alb == nil || cmp.Or(alb.RootService, canary.StableService) == "" {
		return nil
	}
	return referenceFaults(rollout, alb.Ingress, alb.Ingresses, ingresses)
}

func nginxFaults(rollout *v1alpha1.Rollout, ingresses map[string]*ingressutil.Ingress) []string {
	canary := rollout.Spec.Strategy.Canary
	canary.TrafficRouting.ALB = nil
	if fault, found := errors.AsType[*field.Error](validation.ValidateRolloutNginxIngressesConfig(rollout)); found {
		return []string{fault.Field}
	}
	// Without the service, the controller has stopped before it reads an Ingress.
	nginx := canary.TrafficRouting.Nginx
	if nginx == nil || canary.StableService == "" {
		return nil
	}
	return referenceFaults(rollout, nginx.StableIngress, nginx.StableIngresses, ingresses)
}

// referenceFaults adds the index that upstream's paths lack.
func referenceFaults(rollout *v1alpha1.Rollout, single string, list []string, ingresses map[string]*ingressutil.Ingress) (fields []string) {
	indexes := map[string]string{}
	for i, name := range slices.Backward(list) {
		indexes[name] = fmt.Sprintf("[%d]", i)
	}
	if single != "" {
		indexes[single] = ""
	}
	for name, index := range indexes {
		for _, fault := range validation.ValidateIngress(rollout, ingresses[name]) {
			fields = append(fields, fault.Field+index)
		}
	}
	return fields
}

// ingressesOf gives the Ingresses of the API that the controller would pick.
func ingressesOf(c *Case) map[string]*ingressutil.Ingress {
	found := map[string]*ingressutil.Ingress{}
	for name, stored := range newWorld(c, modeOf(c)).Ingresses {
		found[name] = wrap(stored)
	}
	return found
}

func modeOf(c *Case) ingressutil.IngressMode {
	settings := As[struct{ IngressAPIVersion, KubernetesVersion string }](c.Settings)
	return Must(ingressutil.DetermineIngressMode(settings.IngressAPIVersion, server(cmp.Or(settings.KubernetesVersion, "1.34"))))
}

func wrap(ingress Object) *ingressutil.Ingress {
	if ingress["apiVersion"] == legacyAPI {
		return ingressutil.NewLegacyIngress(As[*extensions.Ingress](ingress))
	}
	return ingressutil.NewIngress(As[*networking.Ingress](ingress))
}

type server string

func (s server) ServerVersion() (*apiversion.Info, error) {
	major, minor, _ := strings.Cut(string(s), ".")
	return &apiversion.Info{Major: major, Minor: minor}, nil
}
