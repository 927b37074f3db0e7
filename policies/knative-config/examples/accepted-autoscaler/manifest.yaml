apiVersion: v1
kind: ConfigMap
metadata:
  name: config-autoscaler
  namespace: knative-serving
data:
  max-scale: "20"
  max-scale-limit: "100"
  stable-window: 2m
  container-concurrency-target-percentage: "80"
