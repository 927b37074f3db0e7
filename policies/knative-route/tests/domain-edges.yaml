# Corners of DomainMappings that `domains.yaml` leaves out. The answers are model-labelled.
policy: knative-route
bases:
  mapping:
    apiVersion: serving.knative.dev/v1beta1
    kind: DomainMapping
    metadata: {name: shop.example.com, namespace: prod}
    spec:
      ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: shop}
  service: {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: shop, namespace: prod}}
  claim:
    apiVersion: networking.internal.knative.dev/v1alpha1
    kind: ClusterDomainClaim
    metadata: {name: shop.example.com}
    spec: {namespace: prod}
cases:
  - name: a sound mapping takes two lookups
    object: {base: mapping}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: true, findings: [], hostCalls: 2}

  - name: a label of 63
    settings: {configNetwork: {autocreateClusterDomainClaims: 'true'}}
    object: {base: mapping, with: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.com}}}
    cluster: [{base: service}]
    expect: {allowed: true, findings: []}

  - name: a label of 64
    object: {base: mapping, with: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.com}}}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: false, findings: [{rule: knative/domain-name, path: 'metadata.name'}], hostCalls: 0}

  - name: a wildcard
    object: {base: mapping, with: {metadata: {name: '*.example.com'}}}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: false, findings: [{rule: knative/domain-name, path: 'metadata.name'}]}

  - name: the cluster's domain ends at a dot
    settings: {configNetwork: {autocreateClusterDomainClaims: 'true'}}
    object: {base: mapping, with: {metadata: {name: mycluster.local}}}
    cluster: [{base: service}]
    expect: {allowed: true, findings: []}

  - name: the cluster's domain is a setting
    settings: {clusterDomain: example.com}
    object: {base: mapping}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: false, findings: [{rule: knative/domain-name, path: 'metadata.name'}]}

  - name: a group, and no kind or name
    object: {base: mapping, with: {spec: {ref: {group: serving.knative.dev, kind: '', name: null}}}}
    cluster: [{base: service}, {base: claim}]
    expect:
      allowed: false
      findings:
        - {rule: knative/domain-ref, path: 'spec.ref.kind'}
        - {rule: knative/domain-ref, path: 'spec.ref.name'}
        - {rule: knative/domain-ref, path: 'spec.ref.group'}

  - name: a reference of the wrong type leaves the name checked
    object: {base: mapping, with: {metadata: {name: shop}, spec: {ref: shop}}}
    cluster: [{base: service}, {base: claim}]
    expect:
      allowed: false
      findings:
        - {rule: knative/domain-name, path: 'metadata.name'}
        - {rule: common/wrong-type, path: 'spec.ref'}

  - name: a core Service is a target
    object: {base: mapping, with: {spec: {ref: {apiVersion: v1}}}}
    cluster: [{base: service, with: {apiVersion: v1}}, {base: claim}]
    expect: {allowed: true, findings: []}

  - name: the mapping's own version has no Services
    object: {base: mapping, with: {spec: {ref: {apiVersion: serving.knative.dev/v1beta1}}}}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: true, findings: [{rule: knative/domain-target, path: 'spec.ref.apiVersion'}]}

  - name: a Revision has no address
    object: {base: mapping, with: {spec: {ref: {kind: Revision}}}}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: true, findings: [{rule: knative/domain-target, path: 'spec.ref.kind'}]}

  - name: another kind is not looked up
    object: {base: mapping, with: {spec: {ref: {apiVersion: example.com/v1, name: other}}}}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: true, findings: [], hostCalls: 1}

  - name: without config-network Knative makes no claim
    object: {base: mapping}
    cluster: [{base: service}]
    expect: {allowed: true, findings: [{rule: knative/domain-claim, path: 'metadata.name'}]}

  - name: another namespace's claim can be a warning
    settings: {onNameTaken: warn}
    object: {base: mapping}
    cluster: [{base: service}, {base: claim, with: {spec: {namespace: test}}}]
    expect: {allowed: true, findings: [{rule: knative/domain-claim, path: 'metadata.name'}]}

  - name: a class outside the allow-list
    settings: {allowedIngressClasses: [ours]}
    object: {base: mapping, with: {metadata: {annotations: {networking.knative.dev/ingress.class: other}}}}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: false, findings: [{rule: knative/allowed-class, path: 'metadata.annotations[networking.knative.dev/ingress.class]'}]}

  - name: an update looks up a new target, but no claim
    operation: UPDATE
    object: {base: mapping, with: {spec: {ref: {name: cart}}}}
    oldObject: {base: mapping}
    cluster: []
    expect: {allowed: true, findings: [{rule: knative/domain-target, path: 'spec.ref.name'}], hostCalls: 1}

  - name: the namespace that Knative fills in is no change
    operation: UPDATE
    object: {base: mapping}
    oldObject: {base: mapping, with: {spec: {ref: {namespace: prod}}}}
    cluster: []
    expect: {allowed: true, findings: [], hostCalls: 0}

  - name: an update keeps the creator
    operation: UPDATE
    object: {base: mapping}
    oldObject: {base: mapping, with: {metadata: {annotations: {serving.knative.dev/creator: alice}}}}
    cluster: [{base: service}, {base: claim}]
    expect: {allowed: false, findings: [{rule: knative/recorded-user, path: 'metadata.annotations[serving.knative.dev/creator]'}]}
