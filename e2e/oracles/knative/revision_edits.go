package main

import (
	"fmt"
	"maps"
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

func anyContainer(object Object) (container Object, isInit bool) {
	spec := podSpecOf(object)
	if list, ok := spec["initContainers"].([]any); ok && Chance(50) {
		return list[0].(Object), true
	}
	return Pick(spec["containers"].([]any)...).(Object), false
}

func appendTo(object Object, field string, entry Object) {
	list, _ := object[field].([]any)
	object[field] = append(list, entry)
}

func editContainer(object Object) {
	container, isInit := anyContainer(object)
	if isInit && Chance(40) {
		maps.Copy(container, Pick(
			Object{Pick("livenessProbe", "readinessProbe", "startupProbe"): Object{"tcpSocket": Object{"port": 80}}},
			Object{"lifecycle": Object{}},
			Object{"restartPolicy": "Always"},
			Object{Pick("stdin", "stdinOnce", "tty"): Chance(50)},
			Object{"volumeDevices": Pick([]any{}, []any{Object{"name": "disk", "devicePath": "/dev/x"}})},
			Object{"securityContext": Pick(Object{"procMount": "Default"}, Object{"seLinuxOptions": Object{}})},
			Object{"ports": []any{Object{"containerPort": 80, "hostPort": Pick(0, 80)}}},
		))
		return
	}
	port := Object{
		"containerPort": Pick(8080, 8080, 80, 0, -1, 1, 65535, 65536, 8008, 8009, 8012, 8013, 8022, 9090, 9091, 9092),
		"name":          Pick("", "", "http1", "h2c", "http", "H2C"),
		"protocol":      Mostly("TCP", "UDP", "tcp", ""),
	}
	Pick(
		func() { container["name"] = Pick("app", "app", "queue-proxy", "queue", "") },
		func() { container["image"] = imageReference() },
		func() { container["image"] = imageReference() },
		func() {
			container["ports"] = Pick([]any{port}, []any{port}, []any{}, []any{port, Object{"containerPort": 9102}})
		},
		func() { container["terminationMessagePolicy"] = Pick("File", "FallbackToLogsOnError", "", "file") },
		func() { appendTo(container, "env", envVar()) },
		func() {
			reference := Object{"name": "web"}
			appendTo(container, "envFrom", Pick(Object{}, Object{"secretRef": reference}, Object{"configMapRef": reference},
				Object{"secretRef": reference, "configMapRef": reference}))
		},
		func() {
			added := Pick([]any{}, []any{"NET_BIND_SERVICE"}, []any{"NET_ADMIN"}, []any{"NET_BIND_SERVICE", "NET_ADMIN"})
			container["securityContext"] = Pick(
				Object{"privileged": Chance(50)},
				Object{Pick("runAsUser", "runAsGroup"): someID()},
				Object{"capabilities": Object{"add": added, "drop": []any{"ALL"}}},
				Object{"capabilities": Object{"add": added}},
			)
		},
	)()
}

func someID() int { return Pick(-1, 0, 1000, 1<<31-1, 1<<31) }

func envVar() Object {
	name := Pick("MODE", "MODE", "PORT", "port", "K_SERVICE", "K_CONFIGURATION", "K_REVISION", "K_OTHER", "")
	if Chance(60) {
		return Object{"name": name, "value": "1"}
	}
	return Object{"name": Mostly("MODE", name), "valueFrom": Pick(
		Object{"fieldRef": Object{"fieldPath": "metadata.name"}},
		Object{"resourceFieldRef": Object{"resource": "limits.cpu"}},
		Object{"secretKeyRef": Object{"name": "web", "key": "mode"}},
	)}
}

func imageReference() string {
	part := func(usual string, odd ...string) string {
		if Chance(30) {
			return Pick(odd...)
		}
		return usual
	}
	hex := func(digit string, count int) string { return "@sha256:" + strings.Repeat(digit, count) }
	return Mostly(part("example.com/", "", "ko://", "localhost:5000/", "Example.COM/", "Shop/", "a.b:port/", "a b.c/",
		"{registry}.io/", "$REGISTRY.io/", "user:word@a.b/", "[::1]:5000/", "a_b.c/", "a.b:/", "é.io/")+
		part("shop/web", "w", "ww", "Web", "shop//web", "web app", "wéb", "", strings.Repeat("w", 255), strings.Repeat("w", 256))+
		part(":1", "", ":", ":V1.2_3-x", ":1+2", ":a/b", ":1:2", ":"+strings.Repeat("t", 128), ":"+strings.Repeat("t", 129))+
		part("", hex("a", 64), hex("a", 64), hex("a", 63), hex("a", 65), hex("A", 64), "@", "@sha512:"+strings.Repeat("a", 128)), "")
}

func editProbe(object Object) {
	container := Pick(podSpecOf(object)["containers"].([]any)...).(Object)
	kind := Pick("readinessProbe", "readinessProbe", "livenessProbe", "startupProbe")
	port := Pick[any](8080, 8080, 9000, "http", "http1", "h2c", "web")
	if kind != "startupProbe" && Chance(30) {
		port = Pick[any](0, "", nil)
	} else if kind == "readinessProbe" && Chance(10) {
		port = Pick[any]("8080", 70000)
	}
	probe := Object{}
	for range Pick(0, 1, 1, 1, 1, 1, 1, 2) {
		maps.Copy(probe, Pick(
			Object{"httpGet": Object{"path": "/", "port": port}},
			Object{"tcpSocket": Object{"port": port}},
			Object{"exec": Object{"command": []any{"true"}}},
			Object{"grpc": Object{"port": 8080}},
		))
	}
	if len(probe) == 0 {
		probe["periodSeconds"] = 1 // An entirely empty probe in a sidecar gets past the webhook.
	}
	for _, field := range []string{"initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"} {
		if kind == "readinessProbe" && Chance(25) {
			probe[field] = Pick(-1, 0, 0, 1, 1, 5, 5)
		}
	}
	container[kind] = probe
}

func editVolumes(object Object) {
	spec := podSpecOf(object)
	volumes, _ := spec["volumes"].([]any)
	name := Mostly(fmt.Sprint("data-", len(volumes)), "data-0", "Data", "a.b")
	volume := Object{"name": name}
	for range Mostly(1, 0, 2) {
		maps.Copy(volume, volumeSource())
	}
	appendTo(spec, "volumes", volume)
	container, _ := anyContainer(object)
	for index := range Pick(1, 1, 1, 1, 1, 2, 2, 0) {
		path := fmt.Sprint("/data/", len(volumes), "/", index)
		if Chance(25) {
			path = Pick("/data/0/0", "/data//0/0/", "/data/x/../0/0", "", "data", "/", "/..", "/dev", "/dev/", "/dev/log", "/dev/shm", "/var/log")
		}
		mount := Object{"name": Mostly(name, "other"), "mountPath": path, "readOnly": Chance(50)}
		if Chance(10) {
			mount["mountPropagation"] = Pick("None", "HostToContainer", "Bidirectional", "")
		}
		appendTo(container, "volumeMounts", mount)
	}
}

func volumeSource() Object {
	items := []any{Object{"key": Mostly("a", ""), "path": Mostly("a", "")}}
	field := Object{"fieldPath": "metadata.name"}
	projection := Pick(
		Object{},
		Object{Pick("secret", "configMap"): Object{"name": Pick("web", "web", ""), "items": items}},
		Object{"secret": Object{"name": "web"}, "configMap": Object{"name": "web"}},
		Object{"serviceAccountToken": Object{"path": Pick("token", "")}},
		Object{"downwardAPI": Object{"items": []any{Pick(Object{"path": "a", "fieldRef": field}, Object{"path": "a"}, Object{"fieldRef": field})}}},
	)
	return Pick(
		Object{"secret": Object{"secretName": "web", "items": items}},
		Object{"configMap": Object{"name": "web", "items": items}},
		Object{"projected": Object{"sources": []any{projection}}},
		Object{"emptyDir": Pick(Object{}, Object{"medium": Pick("", "Memory", "HugePages")}, Object{"sizeLimit": Pick("1Gi", "0", "-1")})},
		Object{"persistentVolumeClaim": Object{"claimName": "web", "readOnly": Chance(50)}},
		Object{"hostPath": Object{"path": "/srv"}},
		Object{"csi": Object{"driver": "example.com"}},
		Object{"ephemeral": Object{"volumeClaimTemplate": Object{"spec": Object{}}}},
		Object{"image": Object{"reference": Mostly("example.com/data:1", ""), "pullPolicy": Mostly("Always", "always", "")}},
	)
}

func editPod(object Object) {
	listOf := func(entry Object) []any { return Pick([]any{}, []any{entry}, []any{entry}) }
	maps.Copy(podSpecOf(object), Pick(
		Object{Pick("affinity", "dnsConfig"): Object{}},
		Object{"tolerations": listOf(Object{"operator": "Exists"})},
		Object{"hostAliases": listOf(Object{"ip": "10.0.0.1"})},
		Object{"topologySpreadConstraints": listOf(Object{"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"})},
		Object{"nodeSelector": Pick(Object{}, Object{"pool": "web"})},
		Object{Pick("runtimeClassName", "priorityClassName", "schedulerName"): Pick("", "special")},
		Object{"dnsPolicy": Pick("", "ClusterFirst")},
		Object{Pick("hostIPC", "hostPID", "hostNetwork", "shareProcessNamespace", "automountServiceAccountToken"): Chance(50)},
		Object{"serviceAccountName": Pick("", "web", "web.shop", "Web", "web@shop")},
		Object{"timeoutSeconds": Pick(-1, 0, 1, 300, 301, 600, 601, 602)},
		Object{"containerConcurrency": Pick(-1, 0, 0, 1, 2, 1000, 1001, 1002)},
		Object{"securityContext": podSecurityContext()},
		Object{"securityContext": podSecurityContext()},
	))
}

func podSecurityContext() Object {
	context := Object{}
	for range Pick(0, 1, 1, 2) {
		maps.Copy(context, Pick(
			Object{Pick("runAsUser", "runAsGroup", "fsGroup"): someID()},
			Object{"runAsNonRoot": Chance(50)},
			Object{"supplementalGroups": Pick([]any{}, []any{someID()})},
			Object{"seccompProfile": Object{"type": Pick("RuntimeDefault", "Unconfined")}},
			Object{"seccompProfile": Object{"type": Pick("RuntimeDefault", "Localhost"), "localhostProfile": "web.json"}},
			Object{Pick("seLinuxOptions", "windowsOptions", "appArmorProfile"): Object{}},
			Object{Pick("fsGroupChangePolicy", "supplementalGroupsPolicy", "seLinuxChangePolicy"): "Always"},
			Object{"sysctls": Pick([]any{}, []any{Object{"name": "a", "value": "1"}})},
		))
	}
	return context
}

func editTemplateMetadata(object Object) {
	metadata := templateOf(object)["metadata"].(Object)
	if Chance(25) {
		metadata["name"] = Pick("web-1", "web-", "web", "webby-1", "v1", "web-1.2", "Web-1", "", "web-"+strings.Repeat("a", 59), "web-"+strings.Repeat("a", 60))
		return
	}
	const scaling, queue = "autoscaling.knative.dev/", "queue.sidecar.serving.knative.dev/"
	annotations := Object{}
	for range Pick(1, 2, 3) {
		maps.Copy(annotations, Pick(
			Object{scaling + Pick("min-scale", "minScale", "max-scale", "maxScale", "initial-scale", "activation-scale"): Pick("0", "1", "2", "5", "6", "-1", "", "1.5")},
			Object{scaling + Pick("min-scale", "max-scale", "initial-scale"): Pick("0", "1", "2", "5", "6")},
			Object{scaling + "class": Pick("kpa.autoscaling.knative.dev", "hpa.autoscaling.knative.dev", "other.knative.dev", "keda.example.com")},
			Object{scaling + "metric": Pick("concurrency", "rps", "cpu", "")},
			Object{scaling + Pick("target", "target-burst-capacity", "target-utilization-percentage", "panic-window-percentage", "panic-threshold-percentage"): Pick("-1", "0", "0.01", "1", "100", "110", "1000", "1001", "70%")},
			Object{scaling + Pick("window", "scale-down-delay", "scale-to-zero-pod-retention-period"): Pick("0s", "5s", "6s", "6.5s", "1h", "61m", "60", "-1s")},
			Object{scaling + "metric-aggregation-algorithm": Pick("linear", "weighted-exponential", "exponential")},
			Object{"serving.knative.dev/progress-deadline": Pick("0s", "10m", "1.5s", "-1s", "600", "")},
			Object{queue + Pick("cpu-resource-request", "memory-resource-limit"): Pick("100m", "1Gi", "1GB", "1e3", "1K", " 1", ".5", "")},
			Object{"networking.knative.dev/" + Pick("ingress-class", "visibility"): "x"},
		))
	}
	metadata["annotations"] = annotations
}
