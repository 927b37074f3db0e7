package main

import (
	"maps"
	"slices"

	"knative.dev/pkg/apis"

	. "tidegate/e2e/oracles/oracle"
)

// revisionChange makes a sound template and edits it in a few places. It makes no fault that only the
// API server would find in the Deployment, because the webhook has no answer to those.
func revisionChange() Case {
	object := Object{
		"apiVersion": "serving.knative.dev/v1",
		"kind":       Pick("Service", "Service", "Configuration"),
		"metadata":   Object{"name": "web", "namespace": "shop"},
		"spec":       Object{"template": Object{"metadata": Object{}, "spec": soundPodSpec()}},
	}
	c := Case{Object: object, Cluster: revisionConfigMaps()}
	if Chance(10) {
		return revisionUpdate(c)
	}
	for range Pick(1, 1, 2, 3) {
		Pick(editContainer, editContainer, editContainer, editProbe, editVolumes, editPod, editTemplateMetadata)(object)
	}
	if object["kind"] == "Configuration" && Chance(10) {
		maps.Copy(object["metadata"].(Object), Pick(
			Object{"name": Pick("1web", "web.v2", "w")},
			Object{"name": "", "generateName": "web-"},
			Object{"annotations": Object{"autoscaling.knative.dev/min-scale": "1"}},
			Object{"labels": Object{"serving.knative.dev/service": "web"}},
		))
		// Upstream compares the Revision's name with that of the object, even if that is invalid.
		delete(templateOf(object)["metadata"].(Object), "name")
	}
	return c
}

func templateOf(object Object) Object { return object["spec"].(Object)["template"].(Object) }
func podSpecOf(object Object) Object  { return templateOf(object)["spec"].(Object) }

func soundPodSpec() Object {
	containers := []any{Object{"image": "example.com/web:1"}}
	if Chance(30) {
		containers[0].(Object)["ports"] = []any{Object{"containerPort": 8080}}
		containers = slices.Insert(containers, Dice.IntN(2), any(Object{"image": "example.com/proxy:1"}))
	}
	spec := Object{"containers": containers}
	if Chance(20) {
		spec["initContainers"] = []any{Object{"image": "example.com/setup:1"}}
	}
	return spec
}

// revisionUpdate edits the object as it is stored, which is with its defaults.
func revisionUpdate(c Case) Case {
	ctx, _ := withRevisionConfig(c.Cluster)
	ctx = apis.WithinCreate(ctx)
	first := func(object Object) Object { return podSpecOf(object)["containers"].([]any)[0].(Object) }
	first(c.Object)["resources"] = Object{"limits": Object{"cpu": "500m", "memory": "1Gi"}}
	templateOf(c.Object)["metadata"] = Object{"name": Pick("web-blue", "web-blue", "")}
	if len(revisionFaults(ctx, c.Object)) > 0 {
		return c
	}
	c.Operation, c.OldObject = "UPDATE", defaulted(ctx, c.Object)
	c.Object = As[Object](c.OldObject)
	container, spec, metadata := first(c.Object), podSpecOf(c.Object), templateOf(c.Object)["metadata"].(Object)
	for range Pick(1, 2) {
		Pick(
			func() { container["image"] = Pick("example.com/web:1", "example.com/web:2") },
			func() { container[Pick("env", "args", "volumeMounts")] = Pick[any](nil, []any{}) },
			func() { container["workingDir"] = Pick("", "/app") },
			func() {
				limits := Object{"cpu": Pick[any]("500m", "0.5", 0.5, "501m"), "memory": Pick[any]("1024Mi", 1<<30, "1G")}
				container["resources"] = Object{"limits": limits, "requests": Object{}}
			},
			func() { spec[Pick("hostNetwork", "automountServiceAccountToken")] = false },
			func() { metadata["name"] = Pick("web-blue", "web-green", "") },
			func() { metadata[Pick("labels", "annotations")] = Pick(Object{}, Object{"a": ""}, Object{"a": "b"}) },
		)()
	}
	return c
}

func revisionConfigMaps() []Object {
	features := Object{}
	share := Pick(0, 50, 90, 90)
	for _, flag := range []string{
		"affinity", "dnsconfig", "dnspolicy", "fieldref", "hostaliases", "hostipc", "hostnetwork", "hostpid",
		"init-containers", "nodeselector", "persistent-volume-claim", "persistent-volume-write",
		"priorityclassname", "runtimeclassname", "schedulername", "securitycontext", "shareprocessnamespace",
		"tolerations", "topologyspreadconstraints", "volumes-csi", "volumes-emptydir", "volumes-ephemeral",
		"volumes-hostpath", "volumes-image", "volumes-mount-propagation",
	} {
		if Chance(share) {
			features["kubernetes.podspec-"+flag] = flagValue()
		}
	}
	for _, flag := range []string{"multi-container", "multi-container-probing", "kubernetes.containerspec-addcapabilities"} {
		if Chance(share) {
			features[flag] = flagValue()
		}
	}
	if Chance(40) {
		features["secure-pod-defaults"] = Pick("enabled", "AllowRootBounded", "allowrootbounded", "allowed", "disabled")
	}
	defaults := Pick(Object{}, Object{},
		Object{"max-revision-timeout-seconds": Pick("300", "601")},
		Object{"container-concurrency-max-limit": Pick("1", "1001")},
		Object{"allow-container-concurrency-zero": Pick("false", "0", "True"), "container-concurrency": "1"},
	)
	scaling := Pick(Object{}, Object{},
		Object{"max-scale-limit": "5", "max-scale": "5"},
		Object{"allow-zero-initial-scale": "true"},
		Object{"pod-autoscaler-class": "hpa.autoscaling.knative.dev"},
	)
	object := func(name string, data Object) Object {
		metadata := Object{"name": name, "namespace": "knative-serving"}
		return Object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}
	}
	return []Object{object("config-features", features), object("config-defaults", defaults), object("config-autoscaler", scaling)}
}

func flagValue() string {
	if Chance(70) {
		return "enabled"
	}
	return Pick("Enabled", "allowed", "ALLOWED", "disabled", "true", "", "enabled ")
}
