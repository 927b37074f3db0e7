package main

import (
	"context"
	"maps"
	"math"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	netcfg "knative.dev/networking/pkg/config"
	"knative.dev/pkg/configmap"
	"knative.dev/pkg/leaderelection"
	"knative.dev/pkg/logging"
	apisconfig "knative.dev/serving/pkg/apis/config"
	autoscalerconfig "knative.dev/serving/pkg/autoscaler/config"
	"knative.dev/serving/pkg/deployment"
	"knative.dev/serving/pkg/gc"
	certconfig "knative.dev/serving/pkg/reconciler/certificate/config"
	routeconfig "knative.dev/serving/pkg/reconciler/route/config"

	. "tidegate/e2e/oracles/oracle"
)

// loaders has the constructors that upstream's webhook calls, by the name of the ConfigMap without its prefix.
var loaders = map[string]func(*corev1.ConfigMap) bool{
	"autoscaler":      succeeds(autoscalerconfig.NewConfigFromConfigMap),
	"certmanager":     succeeds(certconfig.NewCertManagerConfigFromConfigMap),
	"defaults":        succeeds(apisconfig.NewDefaultsConfigFromConfigMap),
	"deployment":      succeeds(deployment.NewConfigFromConfigMap),
	"domain":          succeeds(routeconfig.NewDomainFromConfigMap),
	"features":        succeeds(apisconfig.NewFeaturesConfigFromConfigMap),
	"gc":              succeeds(gc.NewConfigFromConfigMapFunc(context.Background())),
	"leader-election": succeeds(leaderelection.NewConfigFromConfigMap),
	"logging":         succeeds(logging.NewConfigFromConfigMap),
	"network":         succeeds(netcfg.NewConfigFromConfigMap),
}

func succeeds[T any](construct func(*corev1.ConfigMap) (T, error)) func(*corev1.ConfigMap) bool {
	return func(from *corev1.ConfigMap) bool {
		_, err := construct(from)
		return err == nil
	}
}

// loadConfig judges a ConfigMap, or a KnativeServing with one entry, as it is created. Upstream names no
// field, so a key is expected among the faults if the ConfigMap loads without it.
func loadConfig(c *Case) bool {
	sent, err := Convert[corev1.ConfigMap](c.Object)
	name, at := sent.Name, "data"
	if c.Object["kind"] == "KnativeServing" {
		spec := As[struct{ Config map[string]map[string]string }](c.Object["spec"])
		if len(spec.Config) != 1 {
			return false
		}
		for name, sent.Data = range spec.Config {
			at = "spec.config[" + name + "]"
		}
	}
	name = strings.TrimPrefix(name, "config-")
	if err != nil || loaders[name] == nil || c.OldObject != nil || sent.Namespace != "knative-serving" {
		return false
	}
	lacksImage := func(data map[string]string) bool {
		_, has := data[deployment.QueueSidecarImageKey]
		_, hasOlder := data[deployment.DeprecatedQueueSidecarImageKey]
		return name == "deployment" && !has && !hasOlder
	}
	if lacksImage(sent.Data) {
		c.Deviation = "The queue proxy's image may be absent."
	}
	const percentage = "container-concurrency-target-percentage"
	if share, _ := strconv.ParseFloat(sent.Data[percentage], 64); math.IsNaN(share) {
		c.Deviation = "A percentage of NaN does not excuse a target below 0.01."
		sent.Data[percentage] = "100"
	}
	loadsWithout := func(keys ...string) bool {
		data := map[string]string{}
		maps.Copy(data, sent.Data)
		for _, key := range keys {
			delete(data, key)
		}
		if lacksImage(data) {
			data[deployment.QueueSidecarImageKey] = "queue"
		}
		example, hasExample := data[configmap.ExampleKey]
		checksum, hasChecksum := sent.Annotations[configmap.ExampleChecksumAnnotation]
		isEdited := hasExample && hasChecksum && checksum != configmap.Checksum(example)
		return !isEdited && loaders[name](&corev1.ConfigMap{Data: data})
	}
	if loadsWithout() {
		c.Expect = Expect{Allowed: new(true)}
		return true
	}
	var fields []string
	for key := range sent.Data {
		if loadsWithout(key) {
			fields = append(fields, at+"["+key+"]")
		}
	}
	c.Expect = Expect{Allowed: new(false), Fields: FaultsAt(fields).Fields}
	return true
}
