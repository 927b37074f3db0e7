resource: {group: controlplane.cluster.x-k8s.io, version: v1beta2, resource: kubeadmcontrolplanes}
requestResource: {group: controlplane.cluster.x-k8s.io, version: v1beta2, resource: kubeadmcontrolplanes}
subResource: scale
requestSubResource: scale
