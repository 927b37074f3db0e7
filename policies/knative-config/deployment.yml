addOn: knative
edition: 2
namespaceSetting: knativeNamespace
# A policy server that is down must not block the repair of a ConfigMap.
failurePolicy: Ignore
