package main

// hibernationCase compares `constraintSource: cluster` with the constraint that Gardener would store.
func hibernationCase(stored []*Configuration) Case {
	shoot := func(isHibernated bool) Object {
		return Object{
			"apiVersion": "core.gardener.cloud/v1beta1",
			"kind":       "Shoot",
			"metadata":   Object{"name": "dev", "namespace": "garden"},
			"spec":       Object{"hibernation": Object{"enabled": isHibernated}},
		}
	}
	return Case{
		Operation: "UPDATE",
		Settings:  Object{"constraintSource": "cluster"},
		Object:    shoot(true),
		OldObject: shoot(false),
		Cluster:   stored,
		Expect:    Expect{Allowed: hibernationReason(stored...) == reasonSafe},
	}
}
