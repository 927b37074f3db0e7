// Prints table cases with the answers of Knative Serving's own code.
package main

import . "tidegate/e2e/oracles/oracle"

func main() {
	Run(map[string]Oracle{
		"knative-revision":               {Generate: revisionChange, Answer: validateRevision},
		"knative-route":                  {Generate: routeChange, Answer: validate},
		"knative-route-defaults":         {Generate: routeToDefault, Answer: setDefaults},
		"knative-route-tls":              {Generate: routeWithConfig, Answer: findHosts},
		"knative-route/targets":          {Generate: routeWithTargets, Answer: routeTargets},
		"knative-route-defaults/pinning": {Generate: routeToPin, Answer: pinClasses},
		"knative-route-tls/certificates": {Generate: routeWithCertificates, Answer: coverHosts},
		"knative-route/domains":          {Generate: domainMappingChange, Answer: mapDomain},
		"knative-config":                 {Generate: configChange, Answer: loadConfig},
	})
}
