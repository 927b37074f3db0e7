package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/validation"
	analysisutil "github.com/argoproj/argo-rollouts/utils/analysis"
	apps "k8s.io/api/apps/v1"
	. "tidegate/e2e/oracles/oracle"
)

const templateCount = 4

// Templates include only later ones, because a cycle overflows upstream's stack. Odd ones are cluster-scoped.
func templateRefs(from, count int) (refs []Object) {
	for range count {
		if from < templateCount {
			index := from + Dice.IntN(templateCount-from)
			refs = append(refs, Object{"templateName": fmt.Sprint("t", index), "clusterScope": index%2 == 1})
		}
	}
	return refs
}

func metricPatterns(spec Object, plain string) Object {
	if OneIn(6) {
		spec[Pick("dryRun", "measurementRetention")] = []Object{{"metricName": Pick(".*", ".*", "m", plain, plain, "*", "other")}}
	}
	return spec
}

func usedTemplate(index int) Object {
	var args []Object
	if Chance(85) {
		args = append(args, Mostly(Pick(Object{"name": "a"}, Object{"name": "a", "value": "x"}), Object{"name": "a", "value": ""},
			Object{"name": "a", "valueFrom": Object{"secretKeyRef": Object{"name": "s", "key": "k"}}},
			Object{"name": "a", "valueFrom": Object{"fieldRef": Object{"fieldPath": "metadata.name"}}},
			Object{"name": "a", "value": "x", "valueFrom": Object{"secretKeyRef": Object{"name": "s", "key": "k"}}}))
	}
	name := fmt.Sprint("m", index)
	metric := Object{"name": Mostly(name, "m0"), "provider": webProvider(Pick("", "{{args.a}}"))}
	switch Dice.IntN(8) {
	case 0:
		metric["interval"], metric["count"] = "1m", Pick[any](nil, 0, "0", "two")
	case 1:
		metric["interval"], metric["count"], metric["failureLimit"] = "1m", "{{args.n}}", 2
		args = append(args, Pick(Object{"name": "n"}, Object{"name": "n", "value": Mostly("3", "0", "1")}))
	case 2:
		metric["interval"], metric["count"] = Pick("{{args.n}}s", "{{args.n}}s", "{{args.n}}"), 2
		args = append(args, Object{"name": "n", "value": "3"})
	case 3:
		metric["interval"], metric["count"] = "1m", 3
	}
	spec := Object{"args": args, "templates": templateRefs(index+1, Pick(0, 0, 0, 1, 2))}
	if Chance(92) {
		spec["metrics"] = []Object{metric}
	}
	return analysisObject([]string{"AnalysisTemplate", "ClusterAnalysisTemplate"}[index%2], fmt.Sprint("t", index), metricPatterns(spec, name))
}

func passedArguments() (args []Object) {
	if OneIn(2) {
		args = append(args, Object{"name": "n", "value": Mostly("5", "1", "", "0")})
	}
	path := Mostly(Pick("metadata.name", "metadata.uid", "metadata.labels", "metadata.labels['a']", "metadata.annotations['A.io/b']", "spec.minReadySeconds", ".metadata.name"),
		"metadata", "metadata.labels.a", "metadata.labels['A.io/b']", "metadata.name['a']", `metadata.labels["a"]`, "metadata.labels['']", "spec['minReadySeconds']", "name")
	if Chance(75) {
		args = append(args, Pick(Object{"name": "a", "value": "y"}, Object{"name": "a"},
			Object{"name": "a", "valueFrom": Object{"podTemplateHashValue": Pick("Stable", "Latest", "Canary")}},
			Object{"name": "a", "valueFrom": Object{"fieldRef": Object{"fieldPath": path}}}))
	}
	return args
}

func rolloutWithAnalyses() Case {
	analysis := func() Object {
		return metricPatterns(Object{"templates": templateRefs(0, Pick(1, 1, 2)), "args": passedArguments()}, "m0")
	}
	experiment := func() Object {
		entry := templateRefs(0, 1)[0]
		entry["name"], entry["args"] = "e", passedArguments()
		return Object{"experiment": Object{"analyses": []Object{entry}}}
	}
	strategy := Pick(
		Object{"canary": Object{"steps": []Object{{"setWeight": 5}, {"analysis": analysis()}}}},
		Object{"canary": Object{"analysis": analysis()}},
		Object{"canary": Object{"analysis": analysis(), "steps": []Object{{"analysis": analysis()}}}},
		Object{"canary": Object{"steps": []Object{experiment()}}},
		Object{"blueGreen": Object{Pick("prePromotionAnalysis", "postPromotionAnalysis"): analysis()}},
	)
	c := Case{Object: analysisObject("Rollout", "web", Object{"minReadySeconds": 1, "strategy": strategy})}
	for index := range templateCount {
		c.Cluster = append(c.Cluster, usedTemplate(index))
	}
	return c
}

// startAnalyses expects an error at each use that the controller would call invalid, or could not start.
func startAnalyses(c *Case) bool {
	rollout := As[*v1alpha1.Rollout](c.Object)
	var fields []string
	judge := func(path string, use *v1alpha1.RolloutAnalysis, role validation.AnalysisTemplateType) {
		if use == nil {
			return
		}
		// Validation writes into the templates, so it gets copies of its own.
		set := templatesOf(c, use.Templates)
		set.TemplateType, set.Args = role, use.Args
		if len(validation.ValidateAnalysisTemplatesWithType(rollout, set)) > 0 || startRun(rollout, use, templatesOf(c, use.Templates)) != nil {
			fields = append(fields, "spec.strategy."+path)
		}
	}
	if blueGreen := rollout.Spec.Strategy.BlueGreen; blueGreen != nil {
		judge("blueGreen.prePromotionAnalysis", blueGreen.PrePromotionAnalysis, validation.PrePromotionAnalysis)
		judge("blueGreen.postPromotionAnalysis", blueGreen.PostPromotionAnalysis, validation.PostPromotionAnalysis)
	} else if canary := rollout.Spec.Strategy.Canary; canary != nil {
		if canary.Analysis != nil {
			judge("canary.analysis", &canary.Analysis.RolloutAnalysis, validation.BackgroundAnalysis)
		}
		for i, step := range canary.Steps {
			judge(fmt.Sprintf("canary.steps[%d].analysis", i), step.Analysis, validation.InlineAnalysis)
			if step.Experiment != nil {
				for j, entry := range step.Experiment.Analyses {
					use := As[v1alpha1.RolloutAnalysis](Object{"templates": []any{entry}, "args": entry.Args})
					// Upstream validates nothing for a type that it does not know, as for an experiment.
					judge(fmt.Sprintf("canary.steps[%d].experiment.analyses[%d]", i, j), &use, "")
				}
			}
		}
	}
	c.Expect = FaultsAt(fields)
	return true
}

// templatesOf stands in for the controller's private walk over `spec.templates`.
func templatesOf(c *Case, refs []v1alpha1.AnalysisTemplateRef) (set validation.AnalysisTemplatesWithType) {
	for _, ref := range refs {
		object := c.Cluster[slices.IndexFunc(c.Cluster, func(o Object) bool { return metaOf(o).Name == ref.TemplateName })]
		if ref.IsClusterScope() {
			set.ClusterAnalysisTemplates = append(set.ClusterAnalysisTemplates, As[*v1alpha1.ClusterAnalysisTemplate](object))
		} else {
			set.AnalysisTemplates = append(set.AnalysisTemplates, As[*v1alpha1.AnalysisTemplate](object))
		}
		inner := templatesOf(c, As[v1alpha1.AnalysisTemplateSpec](object["spec"]).Templates)
		set.AnalysisTemplates, set.ClusterAnalysisTemplates = analysisutil.FilterUniqueTemplates(
			append(set.AnalysisTemplates, inner.AnalysisTemplates...), append(set.ClusterAnalysisTemplates, inner.ClusterAnalysisTemplates...))
	}
	return set
}

// startRun takes the steps of the two controllers up to the first measurement.
func startRun(rollout *v1alpha1.Rollout, use *v1alpha1.RolloutAnalysis, set validation.AnalysisTemplatesWithType) error {
	args, err := analysisutil.BuildArgumentsForRolloutAnalysisRun(use.Args, &apps.ReplicaSet{}, &apps.ReplicaSet{}, rollout)
	if err != nil {
		return err
	}
	run, err := analysisutil.NewAnalysisRunFromTemplates(set.AnalysisTemplates, set.ClusterAnalysisTemplates, args, use.DryRun, use.MeasurementRetention, nil, nil, "run", "", "prod")
	if err != nil {
		return err
	}
	for i, arg := range run.Spec.Args {
		if arg.ValueFrom != nil && arg.ValueFrom.SecretKeyRef != nil {
			run.Spec.Args[i].Value = new("secret")
		}
	}
	var metrics []v1alpha1.Metric
	for _, metric := range run.Spec.Metrics {
		resolved, err := analysisutil.ResolveMetricArgs(metric, run.Spec.Args)
		if err != nil {
			return err
		}
		metrics = append(metrics, *resolved)
	}
	_, dryRunErr := analysisutil.GetDryRunMetrics(run.Spec.DryRun, metrics)
	_, retentionErr := analysisutil.GetMeasurementRetentionMetrics(run.Spec.MeasurementRetention, metrics)
	return errors.Join(analysisutil.ValidateMetrics(metrics), dryRunErr, retentionErr)
}
