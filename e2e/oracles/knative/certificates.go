package main

import (
	"context"
	"crypto/x509"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/networking/pkg/apis/networking"
	netv1alpha1 "knative.dev/networking/pkg/apis/networking/v1alpha1"
	netcfg "knative.dev/networking/pkg/config"
	"knative.dev/pkg/apis"
	"knative.dev/pkg/reconciler"
	"knative.dev/serving/pkg/apis/serving"
	v1 "knative.dev/serving/pkg/apis/serving/v1"
	certmanager "knative.dev/serving/pkg/reconciler/certificate/config"
	certificates "knative.dev/serving/pkg/reconciler/certificate/resources"
	"knative.dev/serving/pkg/reconciler/route/domains"

	. "tidegate/e2e/oracles/oracle"
)

// hostFault is how the policy words a fault, and the setting that weighs it. Without one, it rejects.
type hostFault struct{ words, setting string }

var (
	tlsOff           = hostFault{"would be public with no certificate, since TLS is off", "onUncoveredHost"}
	optedOut         = hostFault{"would be public with no certificate, since the route opts", "onUncoveredHost"}
	unusableWildcard = hostFault{"would have no valid certificate", "onUncoveredHost"}
	pending          = hostFault{"has no ready certificate", "onUncoveredHost"}
	outsideDomain    = hostFault{"is outside the route's domain", ""}
	longCommonName   = hostFault{"needs a common name", ""}
	plainHTTP        = hostFault{"would answer on plain HTTP", "onPlainHttp"}
)

// coverHosts reads each public host's faults from the Ingress, Certificates and status that the controller writes.
func coverHosts(c *Case) bool {
	route, result := storedRoute(c.Object), reconcileHosts(c, c.Cluster)
	if c.OldObject != nil || result.err != nil {
		return false
	}
	var fields, mentions []string
	warns := false
	unsaid := map[hostFault]bool{tlsOff: true, optedOut: true, unusableWildcard: true, pending: true, outsideDomain: true, longCommonName: true, plainHTTP: true}
	report := func(fault hostFault, host, path string) {
		if c.Settings[fault.setting] == "allow" {
			return
		}
		if fault.setting == "" || c.Settings[fault.setting] == "deny" {
			fields = append(fields, path)
		} else {
			warns = true
		}
		mentions = append(mentions, "`"+host+"` "+fault.words)
		delete(unsaid, fault)
	}
	isTLSOn := Must(netcfg.NewConfigFromMap(As[map[string]string](c.Settings["configNetwork"]))).ExternalDomainTLS
	for _, name := range namesOf(route) {
		url, at := urlOf(result.status, name.tag), name.path
		switch {
		case domains.IsClusterLocal(url.Host), !isTLSOn && url.Scheme == "https":
			continue
		case !isTLSOn:
			report(tlsOff, url.Host, at)
		case result.status.GetCondition(v1.RouteConditionCertificateProvisioned).Message == v1.ExternalDomainTLSNotEnabledMessage:
			report(optedOut, url.Host, annotationPath(networking.DisableExternalDomainTLSAnnotation, route.Annotations))
		case !isCovered(c, result.ingress, url.Host):
			if fault, isFault := certificateFault(c, route, url); isFault {
				report(fault, url.Host, at)
			}
		}
		if networking.GetHTTPProtocol(route.Annotations) != "" {
			at = annotationPath(networking.HTTPProtocolAnnotation, route.Annotations)
		}
		if result.ingress.Spec.HTTPOption == netv1alpha1.HTTPOptionEnabled {
			report(plainHTTP, url.Host, at)
		}
	}
	c.Expect = FaultsAt(fields)
	c.Expect.Mentions, c.Expect.Warns = mentions, &warns
	for fault := range unsaid {
		c.Expect.Omits = append(c.Expect.Omits, fault.words)
	}
	slices.Sort(c.Expect.Omits)
	return true
}

// reconcileHosts sends all traffic to a ready Revision, since the controller stops at a bad target.
func reconcileHosts(c *Case, cluster []Object) *outcome {
	route := storedRoute(c.Object)
	for i, target := range route.Spec.Traffic {
		route.Spec.Traffic[i] = v1.TrafficTarget{Tag: target.Tag, Percent: target.Percent, RevisionName: "ready"}
	}
	return reconcile(c, route, append([]Object{readyRevision(route, "ready")}, cluster...))
}

func urlOf(status v1.RouteStatus, tag string) *apis.URL {
	if tag == "" {
		return status.URL
	}
	return status.Traffic[slices.IndexFunc(status.Traffic, func(target v1.TrafficTarget) bool { return target.Tag == tag })].URL
}

// isCovered tells whether the Ingress has a Certificate for the host, and a client would take it.
func isCovered(c *Case, ingress *netv1alpha1.Ingress, host string) bool {
	for _, certificate := range certificatesIn(c.Cluster) {
		serves := func(tls netv1alpha1.IngressTLS) bool {
			return tls.SecretName == certificate.Spec.SecretName && slices.Contains(tls.Hosts, host)
		}
		if !slices.ContainsFunc(ingress.Spec.TLS, serves) {
			continue
		}
		if names := certificate.Spec.DNSNames; slices.Contains(names, host) || (&x509.Certificate{DNSNames: names}).VerifyHostname(host) == nil {
			return true
		}
		c.Deviation = "A name beside the host is no wildcard."
	}
	return false
}

func certificateFault(c *Case, route *v1.Route, url *apis.URL) (hostFault, bool) {
	isOwn := func(object Object) bool {
		return object["kind"] == "Certificate" && As[metav1.ObjectMeta](object["metadata"]).Labels[serving.RouteLabelKey] == route.Name
	}
	isForHost := func(certificate *netv1alpha1.Certificate) bool {
		return slices.Contains(certificate.Spec.DNSNames, url.Host)
	}
	// With the route's own Certificates gone, only a wildcard keeps the controller from ordering one.
	ordered := reconcileHosts(c, slices.DeleteFunc(slices.Clone(c.Cluster), isOwn)).ordered
	index := slices.IndexFunc(ordered, isForHost)
	if index < 0 {
		return unusableWildcard, true
	}
	for _, left := range certificatesIn(c.Cluster) {
		if left.Labels[serving.RouteLabelKey] == route.Name && !metav1.IsControlledBy(left, route) && left.IsReady() && isForHost(left) {
			c.Deviation = "A route's Certificate is known by its label."
			return hostFault{}, false
		}
	}
	if ordered[index].Validate(context.Background()) != nil {
		return outsideDomain, true
	}
	// The URL stays https unless the route falls back to HTTP.
	if url.Scheme == "https" && isRefusedByCertManager(c, ordered[index]) {
		return longCommonName, true
	}
	return pending, true
}

func isRefusedByCertManager(c *Case, certificate *netv1alpha1.Certificate) bool {
	if _, refusal := certificates.MakeCertManagerCertificate(Must(certmanager.NewCertManagerConfigFromConfigMap(configMap("", nil))), certificate); refusal == nil {
		return false
	}
	key := networking.CertificateClassAnnotationKey
	if class, isSet := As[v1.Route](Object{"metadata": c.Object["metadata"]}).Annotations[key]; isSet && class == "" {
		c.Deviation = "An empty class annotation counts as unset."
		certificate.Annotations[key] = Must(netcfg.NewConfigFromMap(As[map[string]string](c.Settings["configNetwork"]))).DefaultCertificateClass
	}
	return reconciler.AnnotationFilterFunc(key, netcfg.CertManagerCertificateClassName, true)(certificate)
}

func certificatesIn(cluster []Object) (found []*netv1alpha1.Certificate) {
	for _, object := range cluster {
		if object["kind"] == "Certificate" {
			found = append(found, As[*netv1alpha1.Certificate](object))
		}
	}
	return found
}
