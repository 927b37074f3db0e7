# Corners that `cases.yaml` leaves out. The answers are model-labelled.
policy: knative-route-defaults
bases:
  route:
    apiVersion: serving.knative.dev/v1
    kind: Route
    metadata: {name: shop, namespace: prod}
    spec:
      traffic:
      - {configurationName: shop, percent: 100}
  stored:
    apiVersion: serving.knative.dev/v1
    kind: Route
    metadata:
      name: shop
      namespace: prod
      annotations: {serving.knative.dev/creator: alice, serving.knative.dev/lastModifier: alice}
    spec:
      traffic:
      - {configurationName: shop, latestRevision: true, percent: 100}
  network:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-network, namespace: knative-serving}
    data: {ingress-class: kourier.ingress.networking.knative.dev}
cases:
  - name: wrong types and unknown fields are left alone
    object: {base: route, with: {spec: {traffic: [7, {percent: '5', latestRevision: 'no'}, {revisionName: '', weight: 3}]}}}
    settings: {recordUser: false}
    expect: {allowed: true, warns: false, hostCalls: 0, patch: {spec: {traffic: [7, {percent: '5', latestRevision: 'no'}, {revisionName: '', weight: 3, percent: 0, latestRevision: true}]}}}

  - name: no traffic list is added
    object: {base: route, with: {spec: {traffic: null}}}
    settings: {recordUser: false}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: an empty user name is not recorded
    object: {base: stored}
    request: {userInfo: {username: ''}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a Service is not defaulted
    object: {base: route, with: {kind: Service}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a Route that is being deleted is not defaulted
    object: {base: route, with: {metadata: {deletionTimestamp: '2026-03-01T10:00:00Z'}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: two pins take one call, and an empty dotted key hides the dashed one
    object: {base: stored, with: {metadata: {annotations: {networking.knative.dev/ingress.class: '', networking.knative.dev/ingress-class: contour}}}}
    settings: {recordUser: false, pinIngressClass: true, pinCertificateClass: true}
    cluster:
      - {base: network}
    expect: {allowed: true, warns: false, hostCalls: 1, patch: {metadata: {annotations: {networking.knative.dev/ingress.class: kourier.ingress.networking.knative.dev, networking.knative.dev/certificate.class: cert-manager.certificate.networking.knative.dev}}}}

  - name: classes that are set need no call
    object: {base: stored, with: {metadata: {annotations: {networking.knative.dev/ingress-class: a, networking.knative.dev/certificate-class: b}}}}
    settings: {recordUser: false, pinIngressClass: true, pinCertificateClass: true}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: an empty class is not pinned
    object: {base: stored}
    settings: {recordUser: false, pinIngressClass: true, configNetwork: {ingress-class: ' ', ingress.class: a}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a stored dashed class comes back under the dotted key
    operation: UPDATE
    object: {base: stored}
    settings: {recordUser: false, pinIngressClass: true, pinCertificateClass: true}
    oldObject: {base: stored, with: {metadata: {annotations: {networking.knative.dev/ingress-class: contour}}}}
    expect: {allowed: true, warns: false, hostCalls: 0, patch: {metadata: {annotations: {networking.knative.dev/ingress.class: contour}}}}

  - name: a lookup that only warns leaves the other defaults
    object: {base: route}
    settings: {recordUser: false, pinIngressClass: true, onLookupError: warn}
    unreachable: true
    expect: {allowed: true, warns: true, mentions: [config-network], hostCalls: 1, patch: {spec: {traffic: [{configurationName: shop, percent: 100, latestRevision: true}]}},
      findings: [{rule: common/lookup-failed, path: metadata.name}]}

  - name: an unreadable config-network pins nothing
    object: {base: stored}
    settings: {recordUser: false, pinIngressClass: true, pinCertificateClass: true}
    cluster:
      - {base: network, with: {data: {http-protocol: redirect}}}
    expect: {allowed: true, warns: true, mentions: [http-protocol], hostCalls: 1,
      findings: [{rule: knative/unreadable-config, path: metadata.name}]}
