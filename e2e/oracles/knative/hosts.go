package main

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"knative.dev/networking/pkg/apis/networking"
	netv1alpha1 "knative.dev/networking/pkg/apis/networking/v1alpha1"
	netcfg "knative.dev/networking/pkg/config"
	v1 "knative.dev/serving/pkg/apis/serving/v1"
	"knative.dev/serving/pkg/reconciler/route/config"
	"knative.dev/serving/pkg/reconciler/route/domains"
	"knative.dev/serving/pkg/reconciler/route/resources"
	"knative.dev/serving/pkg/reconciler/route/visibility"
	services "knative.dev/serving/pkg/reconciler/service/resources"

	. "tidegate/e2e/oracles/oracle"
)

// findHosts expects every public host to be named: none has a certificate, so each gets a finding.
func findHosts(c *Case) bool {
	network, err := netcfg.NewConfigFromMap(As[map[string]string](c.Settings["configNetwork"]))
	if err != nil {
		return false
	}
	entries := As[map[string]string](c.Settings["configDomain"])
	domain, err := config.NewDomainFromConfigMap(&corev1.ConfigMap{Data: entries})
	if err == nil && hasRespelledNumber(entries) {
		c.Deviation = "An unquoted number in an unusual form makes a selector unreadable."
	}
	if err != nil || c.Deviation != "" {
		c.Expect = Expect{SettingsValid: new(false)}
		return true
	}
	ctx := config.ToContext(context.Background(), &config.Config{Network: network, Domain: domain})
	route := routeOf(c.Object)
	visibilities := Must(visibility.NewResolver(coreServices(c.Cluster)).GetVisibility(ctx, route))
	if picked, isSplit := splitDomain(domain, route.Labels); isSplit {
		c.Deviation = "A selector on the visibility label picks the host's domain too."
		domain.Domains = map[string]config.DomainConfig{picked: {}}
	}

	var fields, mentions, omits []string
	for _, name := range namesOf(route) {
		host, isValid := hostOf(ctx, route, name.tag, visibilities)
		if visibilities[name.tag] == netv1alpha1.IngressVisibilityClusterLocal || domains.IsClusterLocal(host) {
			if !isValid {
				c.Deviation = "A private host is not judged."
			}
			omits = append(omits, name.path+": ")
			continue
		}
		if !isValid || network.ExternalDomainTLS && isCertificateRefused(ctx, route, host) {
			fields = append(fields, name.path)
		}
		// Messages shorten a long value, and escape white space.
		if len(host) < 100 && !strings.ContainsAny(host, "\n\t") {
			mentions = append(mentions, "`"+host+"`")
		}
	}
	c.Expect = FaultsAt(fields)
	c.Expect.Mentions, c.Expect.Omits = mentions, omits
	return true
}

// splitDomain tells whether a host gets another domain than its Certificate, for lack of the visibility label.
func splitDomain(domain *config.Domain, labels map[string]string) (string, bool) {
	rest := maps.Clone(labels)
	delete(rest, networking.VisibilityLabelKey)
	picked := domain.LookupDomainForLabels(labels)
	return picked, picked != config.DefaultDomain && picked != domain.LookupDomainForLabels(rest)
}

type shortName struct{ tag, path string }

func namesOf(route *v1.Route) []shortName {
	names := []shortName{{"", "metadata.name"}}
	for i, target := range route.Spec.Traffic {
		if target.Tag != "" {
			names = append(names, shortName{target.Tag, fmt.Sprintf("spec.traffic[%d].tag", i)})
		}
	}
	return names
}

var invalidHost = regexp.MustCompile(`invalid domain name (".*?"): `)

func hostOf(ctx context.Context, route *v1.Route, tag string, visibilities map[string]netv1alpha1.IngressVisibility) (string, bool) {
	host, err := domains.GetDomainsForVisibility(ctx, tag, route, visibilities[tag])
	if err != nil {
		return Must(strconv.Unquote(invalidHost.FindStringSubmatch(err.Error())[1])), false
	}
	return host.Primary, true
}

func isCertificateRefused(ctx context.Context, route *v1.Route, host string) bool {
	domain := config.FromContext(ctx).Domain.LookupDomainForLabels(route.Labels)
	return resources.MakeCertificates(route, map[string]string{host: ""}, "", domain)[0].Validate(ctx) != nil
}

func routeOf(from Object) *v1.Route {
	if from["kind"] == "Service" {
		return services.MakeRoute(As[*v1.Service](from))
	}
	return As[*v1.Route](from)
}

func coreServices(cluster []Object) listers.ServiceLister {
	index := cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	for _, service := range cluster {
		Must(service, index.Add(As[*corev1.Service](service)))
	}
	return listers.NewServiceLister(index)
}

func hasRespelledNumber(entries map[string]string) bool {
	for domain, entry := range entries {
		isIn := func(number string) bool { return strings.Contains(entry, "v: "+number) }
		if domain != "_example" && slices.ContainsFunc(respelledNumbers, isIn) {
			return true
		}
	}
	return false
}
