package main

import (
	"context"

	networking "k8s.io/api/networking/v1"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/annotations"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/ingress"

	. "tidegate/e2e/oracles/oracle"
)

var builder = ingress.NewDefaultEnhancedBackendBuilder(nil, annotations.NewSuffixAnnotationParser(prefix), nil, true, true)

// buildBackend shows upstream one annotation at a time, since it stops at the first fault.
func buildBackend(c *Case) bool {
	sent := As[networking.Ingress](c.Object)
	var fields []string
	for key, text := range sent.Annotations {
		alone := sent.DeepCopy()
		alone.Annotations = map[string]string{key: text}
		for _, backend := range backendsOf(sent.Spec) {
			built, err := builder.Build(context.Background(), alone, backend, ingress.WithLoadBackendServices(false, nil))
			if err != nil {
				fields = append(fields, "metadata.annotations["+key+"]")
			} else if !isPlainAction(built.Action) || !arePlainConditions(built.Conditions) {
				return false
			}
		}
	}
	c.Expect = FaultsAt(fields)
	return true
}

func backendsOf(spec networking.IngressSpec) (backends []networking.IngressBackend) {
	if spec.DefaultBackend != nil {
		backends = append(backends, *spec.DefaultBackend)
	}
	for _, rule := range spec.Rules {
		for _, path := range rule.HTTP.Paths {
			backends = append(backends, path.Backend)
		}
	}
	return backends
}
