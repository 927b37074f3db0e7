package main

import (
	"fmt"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	analysisutil "github.com/argoproj/argo-rollouts/utils/analysis"
	"github.com/argoproj/argo-rollouts/utils/evaluate"
	. "tidegate/e2e/oracles/oracle"
)

func analysisObject(kind, name string, spec Object) Object {
	metadata := Object{"name": name}
	if kind != "ClusterAnalysisTemplate" {
		metadata["namespace"] = "prod"
	}
	return Object{"apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}
}

func webProvider(path string) Object { return Object{"web": Object{"url": "http://web/" + path}} }

func analysisTemplate() Case {
	var metrics []Object
	for i := range Pick(1, 1, 2) {
		metric := Object{"name": Mostly(fmt.Sprint("m", i), "m0"), "provider": metricProvider()}
		metric["interval"] = Mostly("1m", "", "60", "1d", "0", "-1.5h", "1m ")
		metric["initialDelay"] = Mostly("30s", "", "5")
		for _, field := range []string{"count", "failureLimit", "inconclusiveLimit", "consecutiveErrorLimit", "consecutiveSuccessLimit"} {
			if Chance(40) || field == "count" && Chance(50) {
				metric[field] = Mostly(Pick[any](0, 1, 1, 2, 3, "2", "+4"), -1, -1, -2, "-1", "two", "", "1.5", "99999999999")
			}
		}
		if OneIn(5) {
			delete(metric, "interval")
		}
		metrics = append(metrics, metric)
	}
	kind := Pick("AnalysisTemplate", "ClusterAnalysisTemplate")
	return Case{Object: analysisObject(kind, "t", Object{"args": []Object{{"name": "a"}}, "metrics": metrics})}
}

func metricProvider() Object {
	text := Mostly(Pick("up", "{{args.a}}", "x{a:{{ args.a }}}", "{a}}"),
		"{{a}}", "{{args.a}", "{{{args.a}}}", "{{}}", "{{args.a\n}}", "{{\targs.a}}", "{{ .Values.a }}", "{{Args.a}}", "{{args.a}}{{")
	provider := Object{}
	for range Mostly(1, 0, 2) {
		switch name := Pick("prometheus", "wavefront", "newRelic", "graphite", "influxdb", "skywalking", "datadog", "web", "kayenta", "cloudWatch", "job", "plugin"); name {
		case "web":
			provider[name] = Object{"url": "http://web", "method": "POST", "jsonBody": Pick(Object{"k": []string{text}}, Object{text: 1})}
		case "kayenta":
			provider[name] = Object{"application": text}
		case "cloudWatch":
			provider[name] = Object{"metricDataQueries": []Object{{"expression": text}}}
		case "job":
			provider[name] = Object{"metadata": Object{"annotations": Object{"example.com/note": text}}}
		case "plugin":
			provider[name] = Mostly(Object{"a/b": Object{"query": text}}, Object{}, Object{"a/b": Object{}, "c/d": Object{}})
		default:
			provider[name] = Object{"query": text}
		}
	}
	return provider
}

// validateMetrics asks about each metric alone, since upstream stops at the first fault.
func validateMetrics(c *Case) bool {
	args := []v1alpha1.Argument{{Name: "a", Value: new("value")}}
	var fields []string
	seen := map[string]v1alpha1.Metric{}
	for i, metric := range As[v1alpha1.AnalysisTemplateSpec](c.Object["spec"]).Metrics {
		run := []v1alpha1.Metric{metric}
		if earlier, isRepeated := seen[metric.Name]; isRepeated {
			run = append(run, earlier)
		}
		seen[metric.Name] = metric
		if _, err := analysisutil.ResolveMetricArgs(metric, args); err != nil || analysisutil.ValidateMetrics(run) != nil {
			fields = append(fields, fmt.Sprintf("spec.metrics[%d]", i))
		}
	}
	c.Expect = FaultsAt(fields)
	return true
}

// A provider, and a result that it could give.
var measurements = []struct {
	provider Object
	result   any
	values   []string
	slips    []string
}{
	{Object{"prometheus": Object{"query": "rate(up[1m])"}}, []float64{0.5}, []string{"result[0]", "len(result)", "max(result)"}, []string{"result"}},
	{Object{"prometheus": Object{"query": "scalar(rate(up[1m]))"}}, 0.5, []string{"result", "abs(result - 1)"}, []string{"value"}},
	{Object{"datadog": Object{"query": "up"}}, 0.5, []string{"result", "default(result, 0)", "-result * 2"}, []string{"result[0]"}},
	{webProvider(""), Object{"n": 1.0, "in": "2"}, []string{"result.n", "result?.n", "asInt(result.in)", "result['n']", "(result.m ?? 1)"}, []string{"response.n"}},
}

func templateWithCondition() Case {
	measurement := Pick(measurements...)
	comparison := func() string {
		value := Mostly(Pick(measurement.values...), append(measurement.slips, measurement.slips[0], "results[0]", "asfloat(result)", "(1", "1]", "")...)
		test := Pick("", "", "", " not in [1, 2]", " in [1]")
		if test == "" || value == "result" {
			test = Mostly(Pick(" < ", ">=", " == ", " != "), " = ", " => ", " =< ", " === ", " <> ", " ≥ ") +
				Mostly(Pick("1", "0.95", ".5", "1e-3", "1_000", "0x1f", "{{args.a}}", "0.{{ args.a }}"), "95%", "500ms", "args.a", "", "'1", "1 2")
		}
		return Pick(value+test, value+test, "!("+value+test+")", "all([1, 2], {# > 0 and "+value+test+"})", `'a"(' contains "\""`)
	}
	condition := comparison()
	if OneIn(2) {
		condition += Mostly(Pick(" && ", " || ", " and ", " or\n", " and not false && "), " AND ", " & ", " xor ") + comparison()
	}
	metric := Object{"name": "m", "provider": measurement.provider, Pick("successCondition", "failureCondition"): condition}
	return Case{Object: analysisObject("AnalysisTemplate", "t", Object{"args": []Object{{"name": "a"}}, "metrics": []Object{metric}})}
}

// evaluateCondition expects a warning exactly where the controller's own evaluation ends in an error.
func evaluateCondition(c *Case) bool {
	written := As[v1alpha1.AnalysisTemplateSpec](c.Object["spec"]).Metrics[0]
	metric := Must(analysisutil.ResolveMetricArgs(written, []v1alpha1.Argument{{Name: "a", Value: new("5")}}))
	for _, measurement := range measurements {
		if string(Encode(As[v1alpha1.MetricProvider](measurement.provider))) == string(Encode(metric.Provider)) {
			_, err := evaluate.EvalCondition(measurement.result, metric.SuccessCondition+metric.FailureCondition)
			c.Expect = Expect{Allowed: new(true), Warns: new(err != nil)}
			return true
		}
	}
	return false
}
