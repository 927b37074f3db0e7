package main

import (
	"strings"

	"knative.dev/pkg/configmap"

	. "tidegate/e2e/oracles/oracle"
)

// configKey stands for keys of a ConfigMap that relate or are alike, with values near their boundaries.
type configKey struct {
	names  []string
	values func() string
}

func keyOf(names string, values func() string) configKey {
	return configKey{strings.Fields(names), values}
}

// oneOf gives these values, and now and then one that is odd for any key.
func oneOf(values ...string) func() string {
	return func() string {
		value := Pick(values...)
		return Mostly(value, "", " "+value, value+"\n", "+"+value, "-"+value, "0"+value, strings.ToUpper(value), "x")
	}
}

var (
	booleanValues  = oneOf("true", "false", "True", "FALSE", "t", "F", "1", "0", "yes", "enabled", "tRUE")
	countValues    = oneOf("0", "0", "1", "1", "5", "5", "6", "-1", "1.0", "1_0", "2147483647", "2147483648")
	timeoutValues  = oneOf("0", "-1", "1", "299", "300", "301", "600", "601", "300s", "9223372036854775807", "9223372036854775808")
	quantityValues = oneOf("1", "100m", "1.5Gi", "512Mi", "512MB", "1K", "1k", "1e3", "1E", ".5", "1 Gi", "Mi", "1e", "0.1.2")
	mappingValues  = oneOf("", "{}", "null", "# none", "name", "- a", "7")
	numberValues   = oneOf("0", "-1", "-0.5", "0.009", "0.01", "0.015", "0.7", "0.99", "1", "1.001", "2.", ".5e1", "70", "100", "100.1",
		"109.9", "110", "1000", "1000.1", "70%", "1_0", "1__0", "0x1p4", "0x_1.8p1", "0x10", "0x.p1", "Inf", "infinity", "NaN", "1e999", "1e-999")
	durationValues = oneOf("0", "0s", "1ns", "-1s", "1s", "1500ms", "5s", "6s", "6000ms", "6.5s", "1.5m", "60", "1h", "1h1s", "48h", "7d")
)

var configKeys = map[string][]configKey{
	"autoscaler": {
		keyOf("enable-scale-to-zero allow-zero-initial-scale", booleanValues),
		keyOf("allow-zero-initial-scale initial-scale", oneOf("0", "1")),
		keyOf("min-scale max-scale max-scale-limit initial-scale", countValues),
		keyOf("min-scale max-scale max-scale-limit", oneOf("0", "4", "5", "6")),
		keyOf("max-scale-up-rate max-scale-down-rate activator-capacity", numberValues),
		keyOf("container-concurrency-target-percentage container-concurrency-target-default", numberValues),
		keyOf("requests-per-second-target-default target-burst-capacity panic-window-percentage panic-threshold-percentage", numberValues),
		keyOf("stable-window scale-down-delay scale-to-zero-grace-period scale-to-zero-pod-retention-period", durationValues),
		keyOf("pod-autoscaler-class minScale", oneOf("kpa.autoscaling.knative.dev", "other.knative.dev")),
	},
	"certmanager": {keyOf("issuerRef clusterLocalIssuerRef systemInternalIssuerRef", oneOf("kind: Issuer\nname: a", "{}", "", "a", "- a"))},
	"defaults": {
		keyOf("revision-timeout-seconds max-revision-timeout-seconds revision-response-start-timeout-seconds revision-idle-timeout-seconds", timeoutValues),
		keyOf("container-concurrency container-concurrency-max-limit", oneOf("-1", "0", "1", "1000", "1001", "4294967296")),
		keyOf("allow-container-concurrency-zero enable-service-links", booleanValues),
		keyOf("revision-cpu-request revision-cpu-limit revision-memory-request revision-memory-limit "+
			"revision-ephemeral-storage-request revision-ephemeral-storage-limit", quantityValues),
		keyOf("container-name-template init-container-name-template", func() string { return Pick("app", "{{.Name}}", "{{.Name}", "{{ .Name }}}", "") }),
	},
	"deployment": {
		keyOf("queue-sidecar-image queueSidecarImage", oneOf("queue", " ")),
		keyOf("progress-deadline progressDeadline", durationValues),
		keyOf("digest-resolution-timeout digestResolutionTimeout", durationValues),
		keyOf("queue-sidecar-cpu-request queue-sidecar-cpu-limit queueSidecarCPURequest queueSidecarCPULimit", quantityValues),
		keyOf("queue-sidecar-memory-request queue-sidecar-memory-limit queueSidecarMemoryRequest queueSidecarMemoryLimit", quantityValues),
		keyOf("queue-sidecar-ephemeral-storage-request queue-sidecar-ephemeral-storage-limit "+
			"queueSidecarEphemeralStorageRequest queueSidecarEphemeralStorageLimit", quantityValues),
		keyOf("default-affinity-type", oneOf("none", "prefer-spread-revision-over-nodes")),
		keyOf("runtime-class-name", mappingValues),
		keyOf("pod-is-always-schedulable", booleanValues),
	},
	"domain": {
		keyOf("example.com a.org _example", domainEntry),
		keyOf("example.com domain", oneOf("", "example.com", "~", "selector:", "selector: {matchLabels: {a: b}}", "selector: a=b", "{a: &a {b: c}, selector: *a}")),
	},
	"features": {keyOf("multi-container secure-pod-defaults kubernetes.podspec-affinity", oneOf("enabled", "Allowed", "true"))},
	"gc": {
		keyOf("retain-since-create-time retain-since-last-active-time", func() string { return Pick(durationValues, oneOf("disabled"))() }),
		keyOf("min-non-active-revisions max-non-active-revisions", oneOf("0", "19", "20", "1000", "1001", "-1", "disabled", "", "9223372036854775808")),
	},
	"leader-election": {
		keyOf("lease-duration renew-deadline retry-period leaseDuration renewDeadline retryPeriod", durationValues),
		keyOf("buckets", oneOf("0", "1", "10", "11")),
	},
	"logging": {keyOf("loglevel.controller loglevel. level", oneOf("debug", "Info", "warn", "warning", "error", "dpanic", "panic", "fatal", "trace"))},
	"network": {
		keyOf("http-protocol httpProtocol", oneOf("enabled", "Redirected", "disabled", "redirect")),
		keyOf("system-internal-tls cluster-local-domain-tls external-domain-tls mesh-compatibility-mode", oneOf("enabled", "Disabled", "true")),
		keyOf("rollout-duration rolloutDuration", timeoutValues),
		keyOf("autocreate-cluster-domain-claims autocreateClusterDomainClaims internal-encryption enable-mesh-pod-addressability", booleanValues),
		keyOf("namespace-wildcard-cert-selector", mappingValues),
		keyOf("domain-template domainTemplate", domainTemplate),
		keyOf("domain-template domainTemplate", bareTemplate),
		keyOf("tag-template tagTemplate", func() string { return Pick(tagTemplate, bareTemplate)() }),
	},
}

// bareTemplate has only text and fields, with the slips that people make in those.
func bareTemplate() string {
	field := func() string {
		return Mostly(action(Pick(".Name", ".Name", ".Name", ".Namespace", ".Domain", ".Tag")), "{{.name}}", "{{Name}}", "{{.Name}", "{{.Name_2}}", "{.Name}", "")
	}
	return Mostly("", "https://", "/", "*.", "me@", " ") + field() + Mostly(Pick(".", "-"), "/", " ", "_", "\n", "|") + field() +
		Mostly("", "/", "//", ":80", ":http", ":", "?", "#a/b", "\n")
}

func configChange() Case {
	name := Mostly(Pick("autoscaler", "autoscaler", "autoscaler", "defaults", "defaults", "deployment", "domain", "gc", "network", "network"),
		"certmanager", "features", "leader-election", "logging")
	data := map[string]string{}
	if name == "deployment" && Chance(95) {
		data["queue-sidecar-image"] = "queue"
	}
	for range Pick(1, 1, 1, 2) {
		group := Pick(configKeys[name]...)
		for range Pick(1, 1, 2, 3) {
			data[Pick(group.names...)] = group.values()
		}
	}
	metadata := Object{"name": "config-" + name, "namespace": "knative-serving"}
	if Chance(25) {
		spec := Object{"config": Object{Pick(name, "config-"+name): data}}
		return Case{Object: Object{"apiVersion": "operator.knative.dev/v1beta1", "kind": "KnativeServing", "metadata": metadata, "spec": spec}}
	}
	if Chance(15) {
		const shipped = "# Example\n\nkey: value\n"
		metadata["labels"] = Object{"app.kubernetes.io/name": "knative-serving"}
		metadata["annotations"] = Object{configmap.ExampleChecksumAnnotation: configmap.Checksum(shipped)}
		data[configmap.ExampleKey] = Mostly("", " ", "\n", "\u00a0", "#") + "# Example" +
			Pick("\n", "\n\n\n", "\r\n", "\n\r\n", `\n`, "\r", "\r\r\n", "\n \n") + "key: value" + Mostly("\n", "", "\r", "\t\n", "s")
	}
	return Case{Object: Object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}}
}
