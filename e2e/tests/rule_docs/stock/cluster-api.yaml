apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: prod-control-plane, namespace: clusters}
spec:
  replicas: 3
  version: v1.33.4
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: prod-control-plane}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: prod-control-plane, namespace: clusters}
spec:
  replicas: 3
  version: v1.33.4
  machineTemplate:
    infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate, name: prod-control-plane}
---
apiVersion: autoscaling/v1
kind: Scale
metadata: {name: prod-control-plane, namespace: clusters}
spec: {replicas: 3}
