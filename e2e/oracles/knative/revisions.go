package main

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"knative.dev/pkg/apis"
	"knative.dev/serving/pkg/apis/config"
	v1 "knative.dev/serving/pkg/apis/serving/v1"
	autoscaler "knative.dev/serving/pkg/autoscaler/config"

	. "tidegate/e2e/oracles/oracle"
)

const podSpecPath = "spec.template.spec."

// validateRevision puts a Service or Configuration through both of the webhook's stages.
func validateRevision(c *Case) bool {
	ctx, ok := withRevisionConfig(c.Cluster)
	if !ok {
		return false
	}
	if c.OldObject == nil {
		ctx = apis.WithinCreate(ctx)
	} else {
		ctx = apis.WithinUpdate(ctx, decodeTemplated(c.OldObject))
	}
	faults := revisionFaults(ctx, c.Object)

	// Upstream reports an init container's faults under `containers`. They are those that go when it does.
	withoutInit := As[Object](c.Object)
	_, hasInit := podSpecOf(withoutInit)["initContainers"]
	delete(podSpecOf(withoutInit), "initContainers")
	otherFaults := revisionFaults(ctx, withoutInit)

	var fields []string
	isComplete := true
	hasRepeatedVolume := slices.ContainsFunc(faults, func(f revisionFault) bool { return strings.HasPrefix(f.message, "duplicate volume name") })
	for _, fault := range faults {
		if strings.HasPrefix(fault.path, podSpecPath+"containers[") && hasInit {
			if slices.Contains(otherFaults, fault) {
				isComplete = false // An init container may have the same fault.
			} else {
				fault.path = strings.Replace(fault.path, ".containers[", ".initContainers[", 1)
			}
		}
		if hasRepeatedVolume && strings.HasPrefix(fault.path, podSpecPath+"containers[") && strings.Contains(fault.message, "should be readOnly") {
			c.Deviation = "A volume's repeated name is one fault, though it also keeps Knative from making a mount read-only."
			isComplete = false
			continue
		}
		field, hidesOthers := fault.field()
		isComplete = isComplete && !hidesOthers
		fields = append(fields, field)
	}
	c.Expect = FaultsAt(fields)
	c.Expect.OnlyFields = c.Expect.OnlyFields && isComplete
	return true
}

// withRevisionConfig needs all three ConfigMaps, since upstream never runs without them.
func withRevisionConfig(cluster []Object) (context.Context, bool) {
	data := map[any]map[string]string{}
	for _, object := range cluster {
		data[object["metadata"].(Object)["name"]] = As[map[string]string](object["data"])
	}
	features, featuresErr := config.NewFeaturesConfigFromMap(data[config.FeaturesConfigName])
	defaults, defaultsErr := config.NewDefaultsConfigFromMap(data[config.DefaultsConfigName])
	scaling, scalingErr := autoscaler.NewConfigFromMap(data[autoscaler.ConfigName])
	all := &config.Config{Features: features, Defaults: defaults, Autoscaler: scaling}
	isLoaded := len(data) == 3 && featuresErr == nil && defaultsErr == nil && scalingErr == nil
	return config.ToContext(context.Background(), all), isLoaded
}

func decodeTemplated(from Object) resource {
	if from["kind"] == "Service" {
		return As[*v1.Service](from)
	}
	return As[*v1.Configuration](from)
}

// defaulted goes through JSON afterwards, as the object does between the two stages. That drops empty lists.
func defaulted(ctx context.Context, object Object) Object {
	sent := decodeTemplated(object)
	sent.SetDefaults(ctx)
	return As[Object](sent)
}

type revisionFault struct{ path, message string }

func revisionFaults(ctx context.Context, object Object) (faults []revisionFault) {
	all := decodeTemplated(defaulted(ctx, object)).Validate(ctx)
	for _, fault := range all.Filter(apis.ErrorLevel).WrappedErrors() {
		if len(fault.Paths) == 0 {
			faults = append(faults, revisionFault{"", fault.Message})
		}
		for _, path := range fault.Paths {
			faults = append(faults, revisionFault{path, fault.Message})
		}
	}
	return faults
}

// Upstream's paths are right down to a volume, or to a field of a container.
var reliablePath = regexp.MustCompile(`^(spec\.template\.spec\.(\w*[cC]ontainers\[\d+\]\.\w+|volumes\[\d+\]|\w+)|(spec\.template\.)?metadata\.\w+)`)

// field gives the part of the object that we must fault, and whether upstream stops looking at that fault.
func (f revisionFault) field() (field string, hidesOthers bool) {
	switch {
	case strings.HasPrefix(f.message, "multi-container is off"):
		return podSpecPath + "containers[1]", true
	case strings.Contains(f.message, "init-containers is off"):
		return podSpecPath + "initContainers", true
	case strings.Contains(f.message, "Mount Propagation support"):
		return strings.TrimSuffix(podSpecPath, "."), false
	case strings.Contains(f.message, "support is disabled"):
		return podSpecPath + "volumes", false
	}
	return reliablePath.FindString(f.path), false
}
