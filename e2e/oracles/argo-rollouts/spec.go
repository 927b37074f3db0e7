package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/validation"
	rolloutcontroller "github.com/argoproj/argo-rollouts/rollout"
	"github.com/argoproj/argo-rollouts/utils/conditions"
	apps "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	appsvalidation "k8s.io/kubernetes/pkg/apis/apps/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	fromcorev1 "k8s.io/kubernetes/pkg/apis/core/v1"

	. "tidegate/e2e/oracles/oracle"
)

// validateSpec answers for `rollout-spec`.
func validateSpec(c *Case) bool {
	// An object that the controller cannot decode, for a malformed quantity, is never run.
	c.Expect = Expect{Allowed: new(false)}
	if c.Object["kind"] == "Experiment" {
		if experiment, err := Convert[*v1alpha1.Experiment](c.Object); err == nil {
			c.Expect = FaultsAt(experimentFaults(c, experiment))
		}
	} else if rollout, err := Convert[*v1alpha1.Rollout](c.Object); err == nil {
		c.Expect = FaultsAt(rolloutFaults(c, As[*v1alpha1.Rollout](rollout)))
	}
	return true
}

func rolloutFaults(c *Case, rollout *v1alpha1.Rollout) (fields []string) {
	spec := &rollout.Spec
	if spec.WorkloadRef != nil {
		if !spec.EmptyTemplate() {
			fields = append(fields, "spec.template")
		}
		resolveWorkload(spec, c.Cluster)
	}
	for _, fault := range append(validation.ValidateRollout(rollout), hiddenFaults(rollout.DeepCopy())...) {
		fields = append(fields, ownPaths(rollout, fault)...)
	}
	fields = append(fields, serviceFaults(rollout, c.Cluster)...)

	later := stepExperimentFaults(rollout)
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil && blueGreen.ActiveService == "" {
		later = append(later, "spec.strategy.blueGreen.activeService")
	}
	if spec.WorkloadRef == nil {
		for _, path := range replicaSetFaults(spec.Template, labels.Everything()) {
			later = append(later, coarse(path))
		}
	}
	if slices.ContainsFunc(later, func(path string) bool { return !slices.Contains(fields, path) }) {
		c.Deviation = "Upstream's validation passes it, and the controller or the API server fails on it later."
	}
	return append(fields, later...)
}

// hiddenFaults asks again, since upstream skips the Pod template after a malformed selector, and header
// matches without a router that can use them.
func hiddenFaults(rollout *v1alpha1.Rollout) field.ErrorList {
	rollout.Spec.Selector = someSelector
	if canary := rollout.Spec.Strategy.Canary; canary != nil && canary.TrafficRouting != nil {
		canary.TrafficRouting.Istio = &v1alpha1.IstioTrafficRouting{}
	}
	return slices.DeleteFunc(validation.ValidateRollout(rollout), func(fault *field.Error) bool {
		return !strings.HasPrefix(fault.Field, "spec.template.spec") && !strings.Contains(fault.Field, "setHeaderRoute.match")
	})
}

// resolveWorkload does what the controller's resolver does once its informer has the workload.
func resolveWorkload(spec *v1alpha1.RolloutSpec, cluster []Object) {
	workload := cluster[slices.IndexFunc(cluster, func(object Object) bool { return object["kind"] == spec.WorkloadRef.Kind })]
	if workload["kind"] == "PodTemplate" {
		spec.SetResolvedTemplate(As[corev1.PodTemplate](workload).Template)
		return
	}
	its := As[apps.ReplicaSet](workload).Spec
	spec.SetResolvedTemplate(its.Template)
	if spec.Selector == nil {
		spec.SetResolvedSelector(its.Selector)
	}
}

var (
	// With nginx or ALB, `rollout-ingress` reports these.
	ingressPolicyPath = regexp.MustCompile(`^(stableService|pingPong.*|trafficRouting\..*|.*\.(setWeight|setHeaderRoute|setMirrorRoute)|.*\.experiment\..*)$`)
	// Below these fields, Kubernetes' paths often lack an index or a key.
	podField = regexp.MustCompile(`^spec\.template\.spec\.(\w*[cC]ontainers\[\d+\]\.\w+|volumes\[\d+\])`)
)

// ownPaths gives the real paths of a fault, or none if another policy reports it.
func ownPaths(rollout *v1alpha1.Rollout, fault *field.Error) (paths []string) {
	spec := rollout.Spec
	within, isStrategy := strings.CutPrefix(fault.Field, "spec.strategy.")
	within = strings.Replace(within, "antiAffinity.weight", "antiAffinity", 1)
	switch {
	case strings.Contains(fault.Detail, "does not match template"):
		if spec.WorkloadRef != nil {
			return []string{"spec.selector"}
		}
		// A missing selector matches nothing, which is one fault.
		if spec.Selector == nil {
			return nil
		}
	case within == "strategy":
		return []string{"spec.strategy"}
	case isStrategy && spec.Strategy.BlueGreen != nil:
		return []string{"spec.strategy.blueGreen." + within}
	case fault.Detail == validation.InvalidSetCanaryScaleTrafficPolicy:
		for i, step := range spec.Strategy.Canary.Steps {
			if step.SetCanaryScale != nil {
				paths = append(paths, fmt.Sprintf("spec.strategy.canary.steps[%d].setCanaryScale", i))
			}
		}
		return paths
	case fault.Detail == validation.InvalidTrafficRoutingMessage:
		return nil
	case isStrategy:
		routing := spec.Strategy.Canary.TrafficRouting
		if routing != nil && (routing.Nginx != nil || routing.ALB != nil) {
			if ingressPolicyPath.MatchString(within) || routing.ALB != nil && strings.Contains(within, "setHeaderRoute") {
				return nil
			}
		}
		return []string{"spec.strategy.canary." + within}
	}
	return []string{coarse(fault.Field)}
}

func coarse(path string) string {
	switch {
	case strings.HasPrefix(path, "spec.selector"):
		return "spec.selector"
	case path == "spec.template.labels", path == "spec.template.annotations":
		return strings.Replace(path, "template", "template.metadata", 1)
	}
	return cmp.Or(podField.FindString(path), path)
}

func serviceFaults(rollout *v1alpha1.Rollout, cluster []Object) (fields []string) {
	names := map[validation.ServiceType]string{}
	if blueGreen := rollout.Spec.Strategy.BlueGreen; blueGreen != nil {
		names[validation.ActiveService], names[validation.PreviewService] = blueGreen.ActiveService, blueGreen.PreviewService
	} else if canary := rollout.Spec.Strategy.Canary; canary != nil {
		names[validation.StableService], names[validation.CanaryService] = canary.StableService, canary.CanaryService
		if canary.PingPong != nil {
			names[validation.PingService], names[validation.PongService] = canary.PingPong.PingService, canary.PingPong.PongService
		}
	}
	for role, name := range names {
		for _, object := range cluster {
			if object["kind"] == "Service" && metaOf(object).Name == name {
				for _, fault := range validation.ValidateService(validation.ServiceWithType{Service: As[*corev1.Service](object), Type: role}, rollout) {
					fields = append(fields, fault.Field)
				}
			}
		}
	}
	return fields
}

// replicaSetFaults asks the API server's own validation, which has the last word on a Pod template.
func replicaSetFaults(template corev1.PodTemplateSpec, selector labels.Selector) (fields []string) {
	defaulted, internal := corev1.PodTemplate{Template: *template.DeepCopy()}, &core.PodTemplateSpec{}
	fromcorev1.SetObjectDefaults_PodTemplate(&defaulted)
	Check(fromcorev1.Convert_v1_PodTemplateSpec_To_core_PodTemplateSpec(&defaulted.Template, internal, nil))
	options := podutil.GetValidationOptionsFromPodTemplate(internal, nil)
	for _, fault := range appsvalidation.ValidatePodTemplateSpecForReplicaSet(internal, selector, 1, field.NewPath("spec", "template"), options) {
		fields = append(fields, fault.Field)
	}
	return fields
}

// stepExperimentFaults makes the Experiment of each template alone, since upstream stops at the first fault.
func stepExperimentFaults(rollout *v1alpha1.Rollout) (fields []string) {
	if rollout.Spec.Strategy.Canary == nil {
		return nil
	}
	pods := &apps.ReplicaSet{Spec: apps.ReplicaSetSpec{Selector: someSelector}}
	for i, step := range rollout.Spec.Strategy.Canary.Steps {
		if step.Experiment == nil {
			continue
		}
		var earlier earlierTemplates
		for j, template := range step.Experiment.Templates {
			at := fmt.Sprintf("spec.strategy.canary.steps[%d].experiment.templates[%d]", i, j)
			alone := &v1alpha1.Rollout{}
			alone.Spec.Strategy.Canary = &v1alpha1.CanaryStrategy{Steps: []v1alpha1.CanaryStep{
				{Experiment: &v1alpha1.RolloutExperimentStep{Templates: step.Experiment.Templates[j : j+1]}},
			}}
			if _, err := rolloutcontroller.GetExperimentFromTemplate(alone, pods, pods); err != nil {
				fields = append(fields, at+".specRef")
			}
			if !earlier.accept(v1alpha1.TemplateSpec{Name: template.Name, Selector: someSelector}, nil) {
				fields = append(fields, at+".name")
			}
		}
	}
	return fields
}

func experimentFaults(c *Case, experiment *v1alpha1.Experiment) (fields []string) {
	var earlier earlierTemplates
	for i, template := range experiment.Spec.Templates {
		at := fmt.Sprintf("spec.templates[%d]", i)
		if !earlier.accept(template, experiment.Spec.ProgressDeadlineSeconds) {
			fields = append(fields, at)
		} else if selector, err := meta.LabelSelectorAsSelector(template.Selector); err != nil || replicaSetFaults(template.Template, selector) != nil {
			fields, c.Deviation = append(fields, at), "Upstream's validation passes it, and the API server refuses the ReplicaSet."
		}
	}
	return fields
}

var someSelector = &meta.LabelSelector{MatchLabels: map[string]string{"app": "shop"}}

// earlierTemplates holds a sound template for each name so far, so that upstream gets past them to the next.
type earlierTemplates []v1alpha1.TemplateSpec

func (e *earlierTemplates) accept(template v1alpha1.TemplateSpec, deadline *int32) bool {
	passes := func(last v1alpha1.TemplateSpec) bool {
		spec := v1alpha1.ExperimentSpec{Templates: append(slices.Clone(*e), last), ProgressDeadlineSeconds: deadline}
		return conditions.VerifyExperimentSpec(&v1alpha1.Experiment{Spec: spec}, nil) == nil
	}
	isSound := passes(template)
	if named := (v1alpha1.TemplateSpec{Name: template.Name, Selector: someSelector}); passes(named) {
		*e = append(*e, named)
	}
	return isSound
}
