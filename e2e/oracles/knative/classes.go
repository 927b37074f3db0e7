package main

import (
	"knative.dev/networking/pkg/apis/networking"
	netcfg "knative.dev/networking/pkg/config"
	"knative.dev/pkg/kmap"
	v1 "knative.dev/serving/pkg/apis/serving/v1"

	. "tidegate/e2e/oracles/oracle"
)

// classes joins the policies' settings for each class to the ways in which upstream reads it.
var classes = []struct {
	pin, allowList string
	keys           kmap.KeyPriority
	get            func(map[string]string) string
	fallback       func(*netcfg.Config) string
}{
	{"pinIngressClass", "allowedIngressClasses", networking.IngressClassAnnotation, networking.GetIngressClass,
		func(network *netcfg.Config) string { return network.DefaultIngressClass }},
	{"pinCertificateClass", "allowedCertificateClasses", networking.CertificateClassAnnotation, networking.GetCertificateClass,
		func(network *netcfg.Config) string { return network.DefaultCertificateClass }},
}

func routeToPin() Case {
	route := func() Object {
		annotations := kmap.Union(spellings(25, networking.IngressClassAnnotation, "a", "b", " ", ""),
			spellings(25, networking.CertificateClassAnnotation, "c", "d", " ", ""))
		return newObject("Route", Object{"name": "shop", "annotations": annotations}, []Object{{"configurationName": "shop", "percent": 100}})
	}
	network := kmap.Union(spellings(40, []string{"ingress-class", "ingress.class", "certificate-class", "certificate.class"}, "e", "f", "G", " h\n", " ", ""),
		spellings(5, []string{"http-protocol", "httpProtocol"}, "Redirected", "disabled", "", "off", " enabled"))
	c := Case{Object: route(), Settings: Object{
		"recordUser": false, "pinIngressClass": Chance(75), "pinCertificateClass": Chance(75), "configNetwork": network,
	}}
	if Chance(30) {
		c.Operation, c.OldObject = "UPDATE", route()
	}
	return c
}

// pinClasses expects, where upstream finds no class on a Route, its default, or the class that it found before an update.
func pinClasses(c *Case) bool {
	network, err := netcfg.NewConfigFromMap(As[map[string]string](c.Settings["configNetwork"]))
	if err != nil {
		c.Expect = Expect{SettingsValid: new(false)}
		return true
	}
	// Upstream has no view on pinning an owned Route.
	if !setDefaults(c) || len(As[v1.Route](c.Object).OwnerReferences) > 0 {
		return false
	}
	annotations := kmap.Copy(As[v1.Route](Object{"metadata": c.Expect.Patch["metadata"]}).Annotations)
	for _, class := range classes {
		chosen := class.fallback(network)
		if c.OldObject != nil {
			chosen = class.get(As[v1.Route](c.OldObject).Annotations)
		}
		if c.Settings[class.pin] == true && class.get(annotations) == "" && chosen != "" {
			annotations[class.keys.Key()] = chosen
			c.Expect.Patch["metadata"] = Object{"annotations": annotations}
		}
	}
	return true
}

func annotationPath(keys kmap.KeyPriority, annotations map[string]string) string {
	key, _, _ := keys.Get(annotations)
	return "metadata.annotations[" + key + "]"
}
