policy: kubeadm-control-plane-defaults
bases:
  beta2:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {name: prod, namespace: clusters}
    spec:
      replicas: 3
      version: v1.33.4
      machineTemplate:
        spec:
          infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: prod}
      kubeadmConfigSpec: {format: cloud-config}
  beta1:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    metadata: {name: prod, namespace: clusters}
    spec:
      replicas: 3
      version: v1.33.4
      machineTemplate:
        infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate, name: prod}
      kubeadmConfigSpec: {format: cloud-config}
cases:
  - name: a missing spec is made
    source: the spec
    object: {base: beta2, with: {spec: null}}
    expect: {allowed: true, patch: {spec: {replicas: 1, version: v, rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}}}}
  - name: an upper-case V is not the prefix
    source: the spec
    object: {base: beta2, with: {spec: {version: V1.33.4}}}
    expect: {allowed: true, patch: {spec: {version: vV1.33.4, rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}}}}
  - name: values of the wrong type are left alone
    source: the spec
    object: {base: beta2, with: {spec: {replicas: three, version: 1, rollout: []}}}
    expect: {allowed: true, warns: false}
  - name: a spec of the wrong type is left alone
    source: the spec
    settings: {release: v1.2}
    object: {base: beta1, with: {spec: text}}
    expect: {allowed: true, warns: false}
  - name: a type of the wrong type still gets a surge in v1.14
    source: the spec
    object: {base: beta1, with: {spec: {rolloutStrategy: {type: 5}}}}
    expect: {allowed: true, patch: {spec: {rolloutStrategy: {rollingUpdate: {maxSurge: 1}}}}}
  - name: an empty string is a surge
    source: the spec
    object: {base: beta1, with: {spec: {rolloutStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: ''}}}}}
    expect: {allowed: true, warns: false}
  - name: v1.2 takes the namespace of the request
    source: the spec
    settings: {release: v1.2}
    object: {base: beta1, with: {metadata: {namespace: null}, spec: {rolloutStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}}}
    request: {namespace: fleet}
    expect: {allowed: true, patch: {spec: {machineTemplate: {infrastructureRef: {namespace: fleet}}}}}
  - name: a subresource is untouched
    source: the spec
    operation: UPDATE
    object: {base: beta2}
    oldObject: {base: beta2}
    request: {subResource: status}
    expect: {allowed: true, warns: false}
