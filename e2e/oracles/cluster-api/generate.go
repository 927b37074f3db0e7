package main

import (
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

const (
	group   = "controlplane.cluster.x-k8s.io"
	config  = "spec.kubeadmConfigSpec"
	cluster = config + ".clusterConfiguration"

	conversionAnnotation = "cluster.x-k8s.io/conversion-data"
)

// Fields that one rule reads together. Edits stay within a topic, or they would seldom meet.
var topics = [][]string{
	{"spec.replicas", "maxSurge", "type", "rollingUpdate"},
	{"spec.replicas", "etcd", "etcd.local", "etcd.external", "external.endpoints", "local.imageTag"},
	{"version"},
	{"dns.imageTag"},
	{"dns.imageTag"},
	{"infrastructureRef", "infrastructureRef.apiVersion", "apiGroup", "infrastructureRef.namespace"},
	{"files", "users"},
	{"format", "ignition", "strict"},
	{"files", "users", "partitions", "filesystems", "bootCommands", "useExperimentalRetryJoin"},
	{"labels", "annotations", "machineTemplate.taints", "spec.taints"},
	{"certificateValidityPeriodDays", "caCertificateValidityPeriodDays", "certificatesExpiryDays"},
	{"template"},
	{"authProvider", "exec", "authProvider.name", "exec.command", "provideClusterInfo"},
	{"controlPlaneComponentHealthCheckSeconds", "timeoutForControlPlane", "discovery.timeout", "bootstrapTokens"},
	{"controlPlaneEndpoint", "certificatesDir", "clusterConfiguration", "initConfiguration", "joinConfiguration"},
}

var defaultsTopic = []string{
	"spec.replicas", "version", "rollout", "strategy", "rolloutStrategy", "type", "rollingUpdate", "maxSurge",
	"format", "kubeadmConfigSpec", "infrastructureRef", "infrastructureRef.namespace",
}

type generator struct {
	schema Schema
	// The paths that this case's edits choose from.
	paths []string
}

func generate(isForDefaults bool) Case {
	c := Case{Settings: Object{}}
	g := generator{schema: v1beta1Schema}
	switch Dice.IntN(3) {
	case 0:
		g.schema, c.Object = v1beta2Schema, minimal("v1beta2")
	case 1:
		c.Object = minimal("v1beta1")
	default:
		c.Settings["release"], c.Object = "v1.2", minimal("v1beta1")
	}
	switch {
	case isForDefaults:
		g.paths = g.schema.matching(defaultsTopic)
	case OneIn(3):
		g.paths = g.schema.paths
	default:
		topic := Pick(topics...)
		g.paths = g.schema.matching(topic)
		if topic[0] == "files" && OneIn(2) {
			set(c.Object, config+".format", "ignition")
		}
	}
	if !isForDefaults && OneIn(4) {
		c.Settings["featureGates"] = Object{ignitionGate: OneIn(3), taintGate: OneIn(3)}
	}

	if OneIn(3) {
		c.Object = g.edited(c.Object, 1+Dice.IntN(4))
		return c
	}
	c.Operation, c.OldObject = "UPDATE", g.stored(c)
	c.Object = g.edited(c.OldObject, Pick(0, 1, 1, 1, 1, 2, 2, 3))
	if OneIn(3) {
		g.removeOne(c.Object)
	}
	g.annotate(&c)
	return c
}

func minimal(version string) Object {
	object := Object{
		"apiVersion": group + "/" + version,
		"kind":       "KubeadmControlPlane",
		"metadata":   Object{"name": "cp", "namespace": "ns"},
		"spec":       Object{"version": "v1.19.1"},
	}
	if version == "v1beta2" {
		set(object, v1beta2Ref, Object{"apiGroup": "infra.io", "kind": "T", "name": "t"})
	} else {
		set(object, v1beta1Ref, Object{"apiVersion": "infra.io/v1", "kind": "T", "name": "t"})
	}
	return object
}

// stored gives an old object. Most are valid, so that the update decides the verdict. All of them decode,
// and name their machine template.
func (g generator) stored(c Case) Object {
	mayBeInvalid := OneIn(8)
	for {
		old := g.edited(c.Object, 1+Dice.IntN(3))
		answer := ask(c.Settings, old, nil)
		template := textAt(old, pathIn(old, v1beta2Ref+".name"))
		if answer.Failure == "" && template != "" && (mayBeInvalid || len(answer.Causes) == 0) {
			return old
		}
	}
}

func (g generator) edited(object Object, edits int) Object {
	object = As[Object](object)
	for range edits {
		path := Pick(g.paths...)
		// Setting a field again finds the spellings that are no change, such as `5m` and `300s`.
		if present := g.present(object); len(present) > 0 && OneIn(5) {
			path = Pick(present...)
		}
		if OneIn(25) {
			set(object, path, nil)
		} else {
			set(object, path, valueFor(path, g.schema.types[path]))
		}
	}
	return object
}

func (g generator) removeOne(object Object) {
	if present := g.present(object); len(present) > 0 {
		remove(object, Pick(present...))
	}
}

// present gives the fields that edits have added.
func (g generator) present(object Object) (paths []string) {
	walk(object["spec"].(Object), "spec", func(path string, _ any) {
		isMinimal := path == "spec.version" || strings.HasPrefix(v1beta2Ref, path) || strings.Contains(path, "infrastructureRef")
		if g.schema.types[path] != nil && !isMinimal {
			paths = append(paths, path)
		}
	})
	return paths
}

// annotate adds the metadata that rules for updates read.
func (g generator) annotate(c *Case) {
	switch Dice.IntN(16) {
	case 0:
		set(c.Object, "metadata.annotations", Object{group + "/skip-coredns": Pick("", "false")})
	case 1:
		set(c.OldObject, "metadata.deletionTimestamp", "2030-01-01T00:00:00Z")
		set(c.Object, "metadata.deletionTimestamp", "2030-01-01T00:00:00Z")
	case 2, 3:
		saved := Object{}
		for range 1 + Dice.IntN(2) {
			path := Pick(v1beta2Schema.matching([]string{"timeouts", "discoverySeconds", "strict"})...)
			set(saved, path, valueFor(path, v1beta2Schema.types[path]))
		}
		annotations := Object{conversionAnnotation: string(Encode(saved))}
		set(c.OldObject, "metadata.annotations", annotations)
		if !OneIn(3) {
			set(c.Object, "metadata.annotations", Pick(annotations, annotations, Object{conversionAnnotation: "{"}))
		}
	}
}
