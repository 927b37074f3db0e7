apiVersion: autoscaling/v1
kind: Scale
metadata:
  name: prod-control-plane
  namespace: clusters
spec:
  replicas: 3
