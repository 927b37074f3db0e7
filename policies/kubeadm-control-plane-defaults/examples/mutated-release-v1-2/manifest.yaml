# Under v1.2 it also gets a format, and a namespace in its reference.
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: prod-control-plane
  namespace: clusters
spec:
  replicas: 3
  version: v1.22.9
  machineTemplate:
    infrastructureRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: DockerMachineTemplate
      name: prod-control-plane
  kubeadmConfigSpec: {}
