package main

import (
	"strings"

	"knative.dev/networking/pkg/apis/networking"
	netcfg "knative.dev/networking/pkg/config"
	"knative.dev/pkg/kmap"
	"knative.dev/serving/pkg/apis/serving"

	. "tidegate/e2e/oracles/oracle"
)

func routeWithTargets() Case {
	kind, name := Pick("Route", "Service"), Mostly("shop", strings.Repeat("n", 58), strings.Repeat("n", 59))
	revisions, configurations := []string{"shop-00001", "blue"}, []string{"shop", "cart"}
	var traffic []Object
	for i, tag := range []string{"beta", "v2"}[:Pick(1, 1, 2)] {
		entry := Object{"percent": 100 - 100*i, "tag": Pick(tag, "")}
		if Chance(60) {
			entry["revisionName"] = Pick(revisions...)
		} else if kind == "Route" {
			entry["configurationName"] = Pick(configurations...)
		}
		traffic = append(traffic, entry)
	}
	annotations := spellings(8, networking.IngressClassAnnotation, "a", "a", "A", "b", "")
	annotations = kmap.Union(annotations, spellings(8, networking.CertificateClassAnnotation, "a", "b", "b", " b", ""),
		spellings(8, networking.HTTPProtocolAnnotation, "enabled", "Redirected", "disabled", " enabled", ""))
	metadata := Object{"name": name, "annotations": annotations}
	if kind == "Route" && Chance(20) {
		metadata["labels"], metadata["ownerReferences"] = Object{serving.ServiceLabelKey: "shop"}, owner("Service", "shop", "1", false)
	}
	c := Case{Object: newObject(kind, metadata, traffic), Settings: Object{
		"onMissingReference": "deny", "onFailedTarget": "deny",
		"allowedIngressClasses": []string{"a"}[:Pick(0, 1, 1)], "allowedCertificateClasses": []string{"b"}[:Pick(0, 1, 1)],
		"configNetwork": spellings(10, []string{"tag-template", "tagTemplate"},
			"{{.Name}}-{{.Tag}}", "{{.Tag}}", "{{.Tag}}.{{.Name}}", "{{.Tag}}-", "X{{.Tag}}", "1{{.Tag}}"),
	}}
	if kind == "Service" && name == "shop" && Chance(25) {
		c.Object["spec"].(Object)["template"].(Object)["metadata"] = Object{"name": "shop-blue"}
		traffic[0]["revisionName"] = Pick("shop-blue", "shop-00001")
	}

	for _, revision := range revisions {
		labels := Object{serving.ServiceLabelKey: Mostly(name, "cart", ""), serving.ConfigurationLabelKey: Mostly("shop", "cart", "gone", "")}
		delete(labels, Mostly("", serving.ServiceLabelKey, serving.ConfigurationLabelKey))
		c.Cluster = perhapsWith(c.Cluster, stored("Revision", revision, labels, someStatus()))
	}
	for _, configuration := range configurations {
		status := someStatus()
		status["latestReadyRevisionName"] = Pick("shop-00001", "blue", "")
		c.Cluster = perhapsWith(c.Cluster, stored("Configuration", configuration, nil, status))
	}
	if Chance(30) {
		holder := Object{"name": Pick(name, "beta-"+name), "namespace": Mostly("prod", "test"), "ownerReferences": Pick(nil,
			owner("Route", name, routeUID, true), owner("Route", name, routeUID, false), owner("Route", name, "2", true),
			owner("Route", "cart", "3", true), owner("Service", name, "4", true))}
		if Chance(10) {
			holder["deletionTimestamp"] = "2026-01-01T00:00:00Z"
		}
		c.Cluster = append(c.Cluster, Object{"apiVersion": "v1", "kind": "Service", "metadata": holder})
	}
	return c
}

func routeWithCertificates() Case {
	domain := Pick("example.com", "example.com", strings.Repeat("d", Pick(50, 57, 58, 59))+".com")
	certificateClasses := []string{netcfg.CertManagerCertificateClassName, "other", ""}
	annotations := kmap.Union(spellings(8, networking.DisableExternalDomainTLSAnnotation, "true", "1", "T", "TRUE", "tRUE", "yes", "false", ""),
		spellings(15, networking.HTTPProtocolAnnotation, "enabled", "Enabled", "redirected", "REDIRECTED", ""),
		spellings(12, networking.CertificateClassAnnotation, certificateClasses...))
	network := kmap.Union(spellings(75, []string{"external-domain-tls", "auto-tls", "autoTLS"}, "Enabled", "enabled", Mostly("ENABLED", "true", ""), Pick("Enabled", "Disabled")),
		spellings(55, []string{"http-protocol", "httpProtocol"}, "Enabled", "redirected", "Redirected", "Disabled", ""),
		spellings(20, []string{"default-external-scheme", "defaultExternalScheme"}, "https", "https", " https", "HTTPS", "http"),
		spellings(12, []string{"certificate-class", "certificate.class"}, certificateClasses...),
		spellings(30, []string{"domain-template"}, "{{.Name}}.{{.Domain}}", "{{.Name}}.other.org", "{{.Name}}.x{{.Domain}}", "{{.Name}}.{{.Domain}}."))
	traffic := []Object{{"revisionName": "r", "percent": 100, "tag": Pick("", "beta")}}
	c := Case{Object: newObject(Pick("Route", "Service"), Object{"name": Pick("shop", "s"), "annotations": annotations}, traffic), Settings: Object{
		"configNetwork": network, "configDomain": Object{domain: ""},
		"onUncoveredHost": Pick("deny", "deny", "warn", "allow"), "onPlainHttp": Pick("deny", "warn", "allow"),
	}}
	if Chance(45) {
		wildcard := stored("Certificate", "wildcard", Object{Mostly(networking.WildcardCertDomainLabelKey, "other"): Mostly(domain, "other.org")}, someStatus())
		names := []string{Pick("*.", "*.", "*.", "shop.", "cart.") + Pick("prod.", "prod.", "prod.", "") + Mostly(domain, "other.org"), "*.other.org", "localhost"}
		wildcard["spec"] = Object{"dnsNames": names[:Mostly(1, 2, 3)]}
		c.Cluster = append(c.Cluster, wildcard)
	}
	// The route's own Certificates are those that an earlier pass would have ordered.
	for _, ordered := range reconcileHosts(&c, nil).ordered {
		if Chance(30) {
			own := stored("Certificate", ordered.Name, As[Object](ordered.Labels), someStatus())
			own["spec"] = ordered.Spec
			if meta := own["metadata"].(Object); Chance(90) {
				meta["ownerReferences"] = ordered.OwnerReferences
			} else {
				meta["name"] = "earlier-" + ordered.Name
			}
			c.Cluster = append(c.Cluster, own)
		}
	}
	return c
}

// spellings sets each key with this chance, so that some inputs have rival spellings.
func spellings(percent int, keys []string, values ...string) map[string]string {
	data := map[string]string{}
	for _, key := range keys {
		if Chance(percent) {
			data[key] = Pick(values...)
		}
	}
	return data
}

func stored(kind, name string, labels, status Object) Object {
	version := "serving.knative.dev/v1"
	if kind == "Certificate" {
		version = "networking.internal.knative.dev/v1alpha1"
	}
	return Object{"apiVersion": version, "kind": kind, "status": status,
		"metadata": Object{"name": name, "namespace": "prod", "generation": 1, "labels": labels}}
}

func statusOf(condition, value string, generation int) Object {
	return Object{"observedGeneration": generation, "conditions": []Object{{"type": condition, "status": value}}}
}

func someStatus() Object {
	return statusOf(Mostly("Ready", "Active"), Pick("True", "True", "True", "True", "False", "Unknown"), Mostly(1, 0))
}

func perhapsWith(cluster []Object, object Object) []Object {
	if Chance(12) {
		return cluster
	}
	object["metadata"].(Object)["namespace"] = Mostly("prod", "prod", "test")
	return append(cluster, object)
}

func owner(kind, name, uid string, isController bool) []Object {
	return []Object{{"apiVersion": "serving.knative.dev/v1", "kind": kind, "name": name, "uid": uid, "controller": isController}}
}
