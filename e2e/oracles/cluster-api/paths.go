package main

import (
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

const (
	v1beta2Ref = "spec.machineTemplate.spec.infrastructureRef"
	v1beta1Ref = "spec.machineTemplate.infrastructureRef"
)

// Upstream names some paths that no object has.
var toRealPath = strings.NewReplacer(
	"spec.machineTemplate.infrastructure.", v1beta2Ref+".",
	".file.kubeconfig.", ".file.kubeConfig.",
)

var toV1beta1Path = strings.NewReplacer(
	v1beta2Ref+".apiGroup", v1beta1Ref+".apiVersion",
	"spec.machineTemplate.spec.", "spec.machineTemplate.",
	"spec.rollout.strategy", "spec.rolloutStrategy",
	"spec.rollout.before", "spec.rolloutBefore",
	"spec.machineNaming.", "spec.machineNamingStrategy.",
)

// pathIn gives the place of upstream's path in the object that was sent.
func pathIn(object Object, path string) string {
	if path == "dns.imageTag" {
		return cluster + "." + path
	}
	path = toRealPath.Replace(path)
	if isV1beta1(object) {
		return toV1beta1Path.Replace(path)
	}
	return path
}
