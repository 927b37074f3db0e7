package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/networking/pkg/apis/networking"
	netcfg "knative.dev/networking/pkg/config"
	"knative.dev/pkg/apis"
	"knative.dev/serving/pkg/apis/serving"
	v1 "knative.dev/serving/pkg/apis/serving/v1"
	servingnetworking "knative.dev/serving/pkg/networking"
	configurations "knative.dev/serving/pkg/reconciler/configuration/resources"
	services "knative.dev/serving/pkg/reconciler/service/resources"

	. "tidegate/e2e/oracles/oracle"
)

// routeTargets puts each target and name to the controller alone, since it reports one fault at a time.
func routeTargets(c *Case) bool {
	if c.OldObject != nil || !validate(c) || !*c.Expect.Allowed {
		return false
	}
	route := storedRoute(c.Object)
	if route.Name == "" {
		return false
	}
	if fields := annotationFaults(c, route.Annotations); len(fields) > 0 {
		c.Expect = FaultsAt(fields)
		return true
	}
	var fields, mentions []string
	if isNameRefused(c, route, "") {
		fields = append(fields, "metadata.name")
	}
	for i, target := range route.Spec.Traffic {
		at := fmt.Sprintf("spec.traffic[%d].", i)
		if target.Tag != "" && isNameRefused(c, route, target.Tag) {
			fields = append(fields, at+"tag")
		}
		if assigned := assign(c, route, target); strings.HasPrefix(assigned.Message, "invalid Reference") {
			c.Deviation = "An empty configuration label names no Configuration."
		} else if assigned.IsFalse() {
			field := "revisionName"
			if target.RevisionName == "" {
				field = "configurationName"
			}
			fields = append(fields, at+field)
			mentions = append(mentions, "`"+strings.Split(assigned.Message, `"`)[1]+"`", ourWords(assigned))
		}
	}
	c.Expect = FaultsAt(fields)
	c.Expect.Mentions, c.Expect.Warns = mentions, new(false)
	return true
}

// annotationFaults takes the classes from upstream. The lists that they must be in are the policy's own.
func annotationFaults(c *Case, annotations map[string]string) (fields []string) {
	for _, class := range classes {
		allowed := As[[]string](c.Settings[class.allowList])
		if name := class.get(annotations); name != "" && len(allowed) > 0 && !slices.Contains(allowed, name) {
			fields = append(fields, annotationPath(class.keys, annotations))
		}
	}
	network := &netcfg.Config{HTTPProtocol: netcfg.HTTPEnabled}
	if _, err := servingnetworking.GetHTTPOption(context.Background(), network, annotations); err != nil {
		fields = append(fields, annotationPath(networking.HTTPProtocolAnnotation, annotations))
	}
	return fields
}

func assign(c *Case, route *v1.Route, target v1.TrafficTarget) *apis.Condition {
	route, target.Tag = route.DeepCopy(), ""
	route.Spec.Traffic = []v1.TrafficTarget{target}
	cluster := withOwnTargets(c, route)
	assigned := reconcile(c, route, cluster).status.GetCondition(v1.RouteConditionAllTrafficAssigned)
	if !assigned.IsUnknown() || target.RevisionName == "" {
		return assigned
	}
	// The controller looks no further while it waits for a Revision, so let that become ready.
	cluster = As[[]Object](cluster)
	for _, object := range cluster {
		object["status"] = statusOf("Ready", "True", int(As[metav1.ObjectMeta](object["metadata"]).Generation))
	}
	return reconcile(c, route, cluster).status.GetCondition(v1.RouteConditionAllTrafficAssigned)
}

// withOwnTargets adds the Configuration and the Revision that a Service's controllers go on to make.
func withOwnTargets(c *Case, route *v1.Route) []Object {
	if c.Object["kind"] != "Service" {
		return c.Cluster
	}
	configuration := services.MakeConfiguration(As[*v1.Service](c.Object))
	configuration.Generation = 1
	revision := configurations.MakeRevision(context.Background(), configuration, time.Time{})
	made := stored("Revision", revision.Name, As[Object](revision.Labels), statusOf("Ready", "True", 1))
	latest := stored("Configuration", configuration.Name, nil, Object{"latestReadyRevisionName": "ready"})
	return slices.Concat([]Object{made}, c.Cluster, []Object{latest, readyRevision(route, "ready")})
}

func isNameRefused(c *Case, route *v1.Route, tag string) bool {
	route = route.DeepCopy()
	route.Spec.Traffic = []v1.TrafficTarget{{Tag: tag, RevisionName: "ready"}}
	all := []Object{readyRevision(route, "ready")}
	lasting := slices.Clone(all)
	for _, object := range c.Cluster {
		meta := As[corev1.Service](Object{"metadata": object["metadata"]})
		// A clash of the main name would hide the tag's answer.
		if object["kind"] != "Service" || tag != "" && meta.Name == route.Name {
			continue
		}
		all = append(all, object)
		owner := metav1.GetControllerOf(&meta)
		if meta.DeletionTimestamp == nil && (owner == nil || owner.UID == route.UID || owner.Kind != "Route" || owner.Name != route.Name) {
			lasting = append(lasting, object)
		}
	}
	isRefused := reconcile(c, route, lasting).err != nil
	if !isRefused && len(all) > len(lasting) && reconcile(c, route, all).err != nil {
		c.Deviation = "A core Service that is being deleted, or is an earlier route's of this name, is no clash."
	}
	return isRefused
}

func readyRevision(route *v1.Route, name string) Object {
	return stored("Revision", name, Object{serving.ServiceLabelKey: route.Labels[serving.ServiceLabelKey]}, statusOf("Ready", "True", 1))
}

func ourWords(assigned *apis.Condition) string {
	switch {
	case assigned.Reason == "RevisionNotOwned":
		return "does not belong"
	case strings.HasSuffix(assigned.Message, "not found."):
		return "does not exist"
	}
	return "has failed"
}
