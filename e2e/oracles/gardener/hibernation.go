package main

import . "tidegate/e2e/oracles/oracle"

func newShoot(hibernation any) Object {
	return Object{
		"apiVersion": "core.gardener.cloud/v1beta1",
		"kind":       "Shoot",
		"metadata":   Object{"name": "dev", "namespace": "garden"},
		"spec":       Object{"hibernation": hibernation},
	}
}

func hibernationInCluster() Case {
	return Case{
		Operation: "UPDATE",
		Settings:  Object{"constraintSource": "cluster"},
		Object:    newShoot(Object{"enabled": true}),
		OldObject: newShoot(Object{"enabled": false}),
		Cluster:   As[[]Object](configurations()),
	}
}

// checkConstraint compares `constraintSource: cluster` with the constraint that Gardener would store.
func checkConstraint(c *Case) bool {
	c.Expect = Expect{Allowed: new(hibernationReason(As[[]*Configuration](c.Cluster)...) == reasonSafe)}
	return true
}
