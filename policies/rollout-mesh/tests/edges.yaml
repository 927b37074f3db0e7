# Both sides of each rule's boundary. The answers are model-labelled.
policy: rollout-mesh
bases:
  rollout:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web, namespace: shop, uid: current}
    spec:
      template: {metadata: {labels: {app: web}}}
      strategy: {canary: {stableService: old, canaryService: new}}
  istio:
    base: rollout
    with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {name: front}}}}}}}
  subsets:
    base: istio
    with: {spec: {strategy: {canary: {stableService: null, canaryService: null, trafficRouting: {istio: {destinationRule: {name: front, stableSubsetName: a, canarySubsetName: b}}}}}}}
  apisix:
    base: rollout
    with: {spec: {strategy: {canary: {trafficRouting: {apisix: {route: {name: front}}}}}}}
  app-mesh:
    base: rollout
    with: {spec: {strategy: {canary: {trafficRouting: {appMesh: {virtualService: {name: front}, virtualNodeGroup: {stableVirtualNodeRef: {name: a}, canaryVirtualNodeRef: {name: b}}}}}}}}
  smi:
    base: rollout
    with: {spec: {strategy: {canary: {trafficRouting: {smi: {}}}}}}
  hosts:
    apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata: {name: front, namespace: shop}
    spec: {http: [{name: main, route: [{destination: {host: old}}, {destination: {host: new}}]}]}
  by-subset:
    apiVersion: networking.istio.io/v1alpha3
    kind: VirtualService
    metadata: {name: front, namespace: shop}
    spec: {http: [{route: [{destination: {host: web, subset: a}}, {destination: {host: web, subset: b}}]}]}
  rule:
    apiVersion: networking.istio.io/v1beta1
    kind: DestinationRule
    metadata: {name: front, namespace: shop}
    spec: {subsets: [{name: a}, {name: b}]}
  traefik:
    apiVersion: traefik.containo.us/v1alpha1
    kind: TraefikService
    metadata: {name: front, namespace: shop}
    spec: {weighted: {services: [{name: old}, {name: new}]}}
  apisix-route:
    apiVersion: apisix.apache.org/v2
    kind: ApisixRoute
    metadata: {name: front, namespace: shop}
    spec: {http: [{name: front, backends: [{serviceName: old}, {serviceName: new}]}]}
  mapping:
    apiVersion: getambassador.io/v3alpha1
    kind: Mapping
    metadata: {name: front, namespace: shop}
    spec: {service: 'old:80', weight: 0}
  mesh-service:
    apiVersion: appmesh.k8s.aws/v1beta2
    kind: VirtualService
    metadata: {name: front, namespace: shop}
    spec: {provider: {virtualRouter: {virtualRouterRef: {name: front}}}}
  mesh-router:
    apiVersion: appmesh.k8s.aws/v1beta2
    kind: VirtualRouter
    metadata: {name: front, namespace: shop}
    spec: {routes: [{name: main, tcpRoute: {action: {weightedTargets: [{virtualNodeRef: {name: a}}, {virtualNodeRef: {name: b}}]}}}]}
  split:
    apiVersion: split.smi-spec.io/v1alpha1
    kind: TrafficSplit
    metadata: {name: web, namespace: shop}
    spec: {service: old}
  route:
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {name: front, namespace: shop}
    spec: {rules: [{backendRefs: [{name: old}, {name: new}]}]}
cases:
  - name: a canary without a router asks nothing
    object: {base: rollout}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: an empty trafficRouting is left alone
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {}}}}}}
    expect: {allowed: true, findings: []}

  - name: a router that Argo Rollouts does not know
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {gatewayAPI: {httpRoute: front}, managedRoutes: [{name: x}]}}}}}}
    expect:
      allowed: true
      findings:
        - {rule: argo/unknown-router, path: 'spec.strategy.canary.trafficRouting.gatewayAPI'}

  - name: SMI needs both Services, even with ping-pong
    object: {base: smi, with: {spec: {strategy: {canary: {stableService: null, canaryService: null, pingPong: {pingService: old, pongService: new}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/mesh-services, path: 'spec.strategy.canary.stableService'}
        - {rule: argo/mesh-services, path: 'spec.strategy.canary.canaryService'}

  - name: beside nginx the Services are left to rollout-ingress
    object: {base: smi, with: {spec: {strategy: {canary: {stableService: null, canaryService: null, trafficRouting: {nginx: {}}}}}}}
    expect: {allowed: true, findings: []}

  - name: beside ALB they are too
    object: {base: istio, with: {spec: {strategy: {canary: {stableService: null, canaryService: null, trafficRouting: {alb: {}}}}}}}
    cluster: [{base: hosts}]
    expect: {allowed: true, findings: []}

  - name: Istio runs ping-pong without the other Services
    object: {base: istio, with: {spec: {strategy: {canary: {stableService: null, canaryService: null, pingPong: {pingService: old, pongService: new}}}}}}
    cluster: [{base: hosts}]
    expect: {allowed: true, findings: []}

  - name: one Service beside ping-pong needs the other
    object: {base: istio, with: {spec: {strategy: {canary: {canaryService: null, pingPong: {pingService: old, pongService: new}, trafficRouting: {alb: {}}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: false
      findings:
        - {rule: argo/mesh-services, path: 'spec.strategy.canary.canaryService'}

  - name: Istio without a VirtualService
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualServices: []}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.istio'}

  - name: an empty list beside one VirtualService is unset
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualServices: []}}}}}}}
    cluster: [{base: hosts}]
    expect: {allowed: true, hostCalls: 1, findings: []}

  - name: both ways to name a VirtualService
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualServices: [{name: front}]}}}}}}}
    expect:
      allowed: false
      hostCalls: 0
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.istio'}

  - name: a missing object is one finding for all versions
    object: {base: istio}
    expect:
      allowed: true
      hostCalls: 3
      findings:
        - {rule: argo/router-object-exists, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a missing object can be denied
    settings: {onMissingReference: deny}
    object: {base: istio}
    expect:
      allowed: false
      findings:
        - {rule: argo/router-object-exists, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a failed lookup tries no other version
    unreachable: true
    object: {base: istio}
    expect:
      allowed: false
      hostCalls: 1
      findings:
        - {rule: common/lookup-failed, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: the last part of a name is the namespace
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {name: front.v2.edge.cluster.local}}}}}}}}
    cluster: [{base: hosts, with: {metadata: {name: front.v2, namespace: edge}}}]
    expect: {allowed: true, findings: []}

  - name: a name with a dot needs its namespace
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {name: front.v2}}}}}}}}
    cluster: [{base: hosts, with: {metadata: {name: front.v2}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/router-object-exists, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: an empty namespace is the Rollout's
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {name: front.}}}}}}}}
    cluster: [{base: hosts}]
    expect: {allowed: true, findings: []}

  - name: a malformed namespace is not asked about
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {name: front.Shop/x}}}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: true
      hostCalls: 0
      findings:
        - {rule: argo/router-object-exists, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a namespace without a name
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {name: .shop}}}}}}}}
    expect:
      allowed: false
      hostCalls: 0
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: each reference to one VirtualService is checked with one lookup
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualServices: [{name: front}, {name: front, routes: [other]}]}}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: false
      hostCalls: 1
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualServices[1]'}

  - name: a VirtualService without routes
    object: {base: istio}
    cluster: [{base: hosts, with: {spec: {http: null}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: onMismatch softens it
    settings: {onMismatch: warn}
    object: {base: istio}
    cluster: [{base: hosts, with: {spec: {http: null}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a stored fault is only a warning
    operation: UPDATE
    oldObject: {base: istio}
    object: {base: istio, with: {spec: {strategy: {canary: {steps: [{pause: {}}]}}}}}
    cluster: [{base: hosts, with: {spec: {http: null}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a managed route does not count as a second one
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: hosts, with: {spec: {http: [{name: testers}, {name: main, route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: any other does
    object: {base: istio}
    cluster: [{base: hosts, with: {spec: {http: [{name: testers}, {name: main, route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: the main route is managed
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {routes: [main]}}, managedRoutes: [{name: main}]}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-managed-route, path: 'spec.strategy.canary.trafficRouting.managedRoutes[0].name'}

  - name: the only route is managed
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {managedRoutes: [{name: main}]}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-added-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: SNI hosts are a set over all matches
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {tlsRoutes: [{port: 443, sniHosts: [b, a]}]}}}}}}}}
    cluster: [{base: hosts, with: {spec: {http: null, tls: [{match: [{port: 443, sniHosts: [a]}, {port: 443, sniHosts: [b, a]}], route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: some of the SNI hosts are not enough
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {tlsRoutes: [{port: 443, sniHosts: [a]}]}}}}}}}}
    cluster: [{base: hosts, with: {spec: {http: null, tls: [{match: [{port: 443, sniHosts: [a]}, {port: 443, sniHosts: [b, a]}], route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a route with two ports matches nothing
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {tlsRoutes: [{port: 443, sniHosts: [a, b]}]}}}}}}}}
    cluster: [{base: hosts, with: {spec: {http: null, tls: [{match: [{port: 443, sniHosts: [a]}, {port: 8443, sniHosts: [b, a]}], route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: an absent port is 0
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {tcpRoutes: [{}]}}}}}}}}
    cluster: [{base: hosts, with: {spec: {tcp: [{route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: a lone TCP route is chosen beside the HTTP one
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {routes: [main]}}}}}}}}
    cluster: [{base: hosts, with: {spec: {tcp: [{route: [{destination: {host: old}}]}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-destinations, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: an empty TCP list crashes the controller
    object: {base: istio}
    cluster: [{base: hosts, with: {spec: {tcp: []}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: entries for a list that is not there
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {tcpRoutes: [{port: 80}]}}}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a header step needs HTTP routes
    object: {base: istio, with: {spec: {strategy: {canary: {steps: [{setHeaderRoute: {name: testers, match: [{headerName: x}]}}], trafficRouting: {managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: hosts, with: {spec: {http: null, tcp: [{route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-added-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a named route is lost beside a header route
    object: {base: istio, with: {spec: {strategy: {canary: {steps: [{setHeaderRoute: {name: testers, match: [{headerName: x}]}}, {setWeight: 5}], trafficRouting: {managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-added-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: not if that is taken away first
    object: {base: istio, with: {spec: {strategy: {canary: {steps: [{setHeaderRoute: {name: testers, match: [{headerName: x}]}}, {setHeaderRoute: {name: testers}}, {setWeight: 5}], trafficRouting: {managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: hosts}]
    expect: {allowed: true, findings: []}

  - name: a route without a name is not lost beside a header route
    object: {base: istio, with: {spec: {strategy: {canary: {steps: [{setHeaderRoute: {name: testers, match: [{headerName: x}]}}, {setWeight: 5}], trafficRouting: {managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: hosts, with: {spec: {http: [{route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: but it is beside a mirror
    object: {base: istio, with: {spec: {strategy: {canary: {steps: [{setMirrorRoute: {name: testers, match: [{method: {exact: GET}}]}}, {setWeight: 5}], trafficRouting: {managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: hosts, with: {spec: {http: [{route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-added-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: routes without names multiply beside managed routes
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {routes: [main]}}, managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: hosts, with: {spec: {http: [{}, {}, {name: main, route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-added-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: without managed routes they do not
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {routes: [main]}}}}}}}}
    cluster: [{base: hosts, with: {spec: {http: [{}, {}, {name: main, route: [{destination: {host: old}}, {destination: {host: new}}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: a third destination is deleted
    object: {base: istio}
    cluster: [{base: hosts, with: {spec: {http: [{route: [{destination: {host: old}}, {destination: {host: new}}, {destination: {host: legacy}, weight: 1}]}]}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-other-destinations, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: not without a weight
    object: {base: istio}
    cluster: [{base: hosts, with: {spec: {http: [{route: [{destination: {host: old}}, {destination: {host: new}}, {destination: {host: legacy}, weight: 0}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: it may be an experiment's
    object: {base: istio, with: {spec: {strategy: {canary: {steps: [{experiment: {}}]}}}}}
    cluster: [{base: hosts, with: {spec: {http: [{route: [{destination: {host: old}}, {destination: {host: new}}, {destination: {host: trial}, weight: 1}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: an additional subset stays
    object: {base: subsets, with: {spec: {strategy: {canary: {trafficRouting: {istio: {destinationRule: {additionalSubsetNames: [c]}}}}}}}}
    cluster:
      - {base: by-subset, with: {spec: {http: [{route: [{destination: {host: web, subset: a}}, {destination: {host: web, subset: b}}, {destination: {host: legacy, subset: c}, weight: 1}]}]}}}
      - {base: rule}
    expect: {allowed: true, findings: []}

  - name: the stable subset is behind the canary Service
    object: {base: subsets, with: {spec: {strategy: {canary: {canaryService: web}}}}}
    cluster:
      - {base: by-subset}
      - {base: rule}
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-other-destinations, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: the route has hosts and the Rollout subsets
    object: {base: subsets}
    cluster:
      - {base: hosts}
      - {base: rule}
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-destinations, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}
        - {rule: argo/istio-destinations, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: equal subsets
    object: {base: subsets, with: {spec: {strategy: {canary: {trafficRouting: {istio: {destinationRule: {canarySubsetName: a}}}}}}}}
    cluster:
      - {base: by-subset}
      - {base: rule}
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-subsets, path: 'spec.strategy.canary.trafficRouting.istio.destinationRule'}

  - name: a subset without a name
    object: {base: subsets, with: {spec: {strategy: {canary: {trafficRouting: {istio: {destinationRule: {canarySubsetName: ''}}}}}}}}
    cluster:
      - {base: by-subset}
      - {base: rule}
    expect:
      allowed: false
      findings:
        - {rule: argo/istio-subsets, path: 'spec.strategy.canary.trafficRouting.istio.destinationRule'}

  - name: a subset selects a label that the pods lack
    object: {base: subsets, with: {spec: {strategy: {canary: {stableMetadata: {labels: {role: canary}}}}}}}
    cluster:
      - {base: by-subset}
      - {base: rule, with: {spec: {subsets: [{name: a, labels: {app: web, rollouts-pod-template-hash: x}}, {name: b, labels: {role: canary}}]}}}
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-subset-labels, path: 'spec.strategy.canary.trafficRouting.istio.destinationRule'}

  - name: its own side's metadata supplies it
    object: {base: subsets, with: {spec: {strategy: {canary: {canaryMetadata: {labels: {role: canary}}}}}}}
    cluster:
      - {base: by-subset}
      - {base: rule, with: {spec: {subsets: [{name: a, labels: {app: web, rollouts-pod-template-hash: x}}, {name: b, labels: {role: canary}}]}}}
    expect: {allowed: true, findings: []}

  - name: a third subset is deleted
    object: {base: subsets}
    cluster:
      - {base: by-subset}
      - {base: rule, with: {spec: {subsets: [{name: a}, {name: b}, {name: c}]}}}
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-shared-rule, path: 'spec.strategy.canary.trafficRouting.istio.destinationRule'}

  - name: another Rollout manages the DestinationRule
    object: {base: subsets}
    cluster:
      - {base: by-subset}
      - {base: rule, with: {metadata: {annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: other}}}}
    expect:
      allowed: true
      findings:
        - {rule: argo/istio-shared-rule, path: 'spec.strategy.canary.trafficRouting.istio.destinationRule'}

  - name: this one does
    object: {base: subsets}
    cluster:
      - {base: by-subset}
      - {base: rule, with: {metadata: {annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: web}}}}
    expect: {allowed: true, findings: []}

  - name: a wrong type in the destinationRule leaves the routes judged
    object: {base: istio, with: {spec: {strategy: {canary: {trafficRouting: {istio: {destinationRule: front, virtualService: {routes: [other]}}}}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.trafficRouting.istio.destinationRule'}
        - {rule: argo/istio-routes, path: 'spec.strategy.canary.trafficRouting.istio.virtualService'}

  - name: a wrong type in one router leaves the others judged
    object: {base: smi, with: {spec: {strategy: {canary: {trafficRouting: {traefik: []}}}}}}
    cluster: [{base: split}]
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.trafficRouting.traefik'}
        - {rule: argo/traffic-split-owner, path: 'spec.strategy.canary.trafficRouting.smi'}

  - name: a wrong type in a Service is not also an unset one
    object: {base: istio, with: {spec: {strategy: {canary: {canaryService: 1}}}}}
    cluster: [{base: hosts}]
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.canaryService'}

  - name: Traefik's older group is tried second
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {traefik: {weightedTraefikServiceName: front}}}}}}}
    cluster: [{base: traefik}]
    expect: {allowed: true, hostCalls: 2, findings: []}

  - name: the newer group wins
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {traefik: {weightedTraefikServiceName: front}}}}}}}
    cluster:
      - {base: traefik}
      - {base: traefik, with: {apiVersion: traefik.io/v1alpha1, spec: {weighted: {services: [{name: old}]}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/traefik-services, path: 'spec.strategy.canary.trafficRouting.traefik.weightedTraefikServiceName'}

  - name: APISIX without a route
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {apisix: {}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.apisix.route'}

  - name: the default rule is named like the route
    object: {base: apisix}
    cluster: [{base: apisix-route}]
    expect: {allowed: true, findings: []}

  - name: a missing rule is reported once
    object: {base: apisix, with: {spec: {strategy: {canary: {trafficRouting: {apisix: {route: {rules: [front, other, other]}}}}}}}}
    cluster: [{base: apisix-route}]
    expect:
      allowed: false
      findings:
        - {rule: argo/apisix-rules, path: 'spec.strategy.canary.trafficRouting.apisix.route'}

  - name: a rule lacks a backend
    object: {base: apisix, with: {spec: {strategy: {canary: {canaryService: next}}}}}
    cluster: [{base: apisix-route}]
    expect:
      allowed: false
      findings:
        - {rule: argo/apisix-rules, path: 'spec.strategy.canary.trafficRouting.apisix.route'}

  - name: Ambassador without Mappings
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {ambassador: {mappings: []}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.ambassador.mappings'}

  - name: a weight of 0 is none
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {ambassador: {mappings: [front]}}}}}}}
    cluster: [{base: mapping}]
    expect: {allowed: true, findings: []}

  - name: a weight of 1
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {ambassador: {mappings: [front]}}}}}}}
    cluster: [{base: mapping, with: {spec: {weight: 1}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/ambassador-weight, path: 'spec.strategy.canary.trafficRouting.ambassador.mappings[0]'}

  - name: a Mapping for another Service
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {ambassador: {mappings: [front]}}}}}}}
    cluster: [{base: mapping, with: {spec: {service: web}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/ambassador-service, path: 'spec.strategy.canary.trafficRouting.ambassador.mappings[0]'}

  - name: 128 references are followed
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {ambassador: {mappings: [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a]}}}}}}}
    cluster: [{base: mapping, with: {metadata: {name: a}}}]
    expect: {allowed: true, hostCalls: 1, findings: []}

  - name: the next is not
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {ambassador: {mappings: [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a]}}}}}}}
    cluster: [{base: mapping, with: {metadata: {name: a}}}]
    expect:
      allowed: true
      findings:
        - {rule: common/lookup-failed, path: 'spec.strategy.canary.trafficRouting.ambassador.mappings[128]'}

  - name: an empty appMesh
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {appMesh: {}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualNodeGroup'}
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: a router in another namespace
    object: {base: app-mesh}
    cluster:
      - {base: mesh-service, with: {spec: {provider: {virtualRouter: {virtualRouterRef: {namespace: edge}}}}}}
      - {base: mesh-router, with: {metadata: {namespace: edge}}}
    expect: {allowed: true, findings: []}

  - name: a missing router
    object: {base: app-mesh}
    cluster: [{base: mesh-service}]
    expect:
      allowed: true
      findings:
        - {rule: argo/router-object-exists, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: a VirtualService without a router
    object: {base: app-mesh}
    cluster: [{base: mesh-service, with: {spec: {provider: {virtualRouter: null}}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/app-mesh-router, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: a router without routes
    object: {base: app-mesh}
    cluster:
      - {base: mesh-service}
      - {base: mesh-router, with: {spec: {routes: []}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/app-mesh-router, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: three targets
    object: {base: app-mesh}
    cluster:
      - {base: mesh-service}
      - {base: mesh-router, with: {spec: {routes: [{name: main, tcpRoute: {action: {weightedTargets: [{virtualNodeRef: {name: a}}, {virtualNodeRef: {name: b}}, {virtualNodeRef: {name: c}}]}}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/app-mesh-router, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: a target that is neither node
    object: {base: app-mesh}
    cluster:
      - {base: mesh-service}
      - {base: mesh-router, with: {spec: {routes: [{name: main, tcpRoute: {action: {weightedTargets: [{virtualNodeRef: {name: a}}, {virtualNodeRef: {name: c}}]}}}]}}}
    expect:
      allowed: true
      findings:
        - {rule: argo/app-mesh-targets, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: a target by ARN fails every weight
    object: {base: app-mesh}
    cluster:
      - {base: mesh-service}
      - {base: mesh-router, with: {spec: {routes: [{name: main, tcpRoute: {action: {weightedTargets: [{virtualNodeRef: {name: a}}, {virtualNodeARN: b}]}}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/app-mesh-router, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: a route that the router lacks
    object: {base: app-mesh, with: {spec: {strategy: {canary: {trafficRouting: {appMesh: {virtualService: {routes: [other]}}}}}}}}
    cluster:
      - {base: mesh-service}
      - {base: mesh-router}
    expect:
      allowed: true
      findings:
        - {rule: argo/app-mesh-targets, path: 'spec.strategy.canary.trafficRouting.appMesh.virtualService'}

  - name: a missing TrafficSplit is normal
    settings: {onMissingReference: deny}
    object: {base: smi}
    expect: {allowed: true, findings: []}

  - name: the Rollout's own TrafficSplit
    object: {base: smi}
    cluster: [{base: split, with: {metadata: {ownerReferences: [{kind: Rollout, name: web, uid: current, controller: true}]}}}]
    expect: {allowed: true, findings: []}

  - name: an earlier Rollout's
    object: {base: smi}
    cluster: [{base: split, with: {metadata: {ownerReferences: [{kind: Rollout, name: web, uid: earlier, controller: true}]}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/traffic-split-owner, path: 'spec.strategy.canary.trafficRouting.smi'}

  - name: another Rollout's
    object: {base: smi, with: {spec: {strategy: {canary: {trafficRouting: {smi: {trafficSplitName: web}}}}}}}
    cluster: [{base: split, with: {metadata: {ownerReferences: [{kind: Rollout, name: other, uid: other, controller: true}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/traffic-split-owner, path: 'spec.strategy.canary.trafficRouting.smi.trafficSplitName'}

  - name: one that is being deleted
    object: {base: smi}
    cluster: [{base: split, with: {metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}}}]
    expect: {allowed: true, findings: []}

  - name: the plugin without routes
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: '', tcpRoutes: [], namespace: shop}}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayAPI]'}

  - name: a selector is not followed
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {tlsRouteSelector: {}}}}}}}}}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: the plugin needs both Services
    object: {base: rollout, with: {spec: {strategy: {canary: {stableService: null, trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: front}}}}}}}}
    cluster: [{base: route}]
    expect:
      allowed: false
      findings:
        - {rule: argo/mesh-services, path: 'spec.strategy.canary.stableService'}

  - name: keys in any letter case, and a namespace
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {GRPCRoutes: [{Name: front}], NAMESPACE: edge}}}}}}}}
    cluster: [{base: route, with: {kind: GRPCRoute, metadata: {namespace: edge}}}]
    expect: {allowed: true, findings: []}

  - name: the plugin's own key in another case
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayapi: {httpRoute: front}}}}}}}}
    expect:
      allowed: true
      findings:
        - {rule: argo/unknown-router, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayapi]'}

  - name: a list of bare names
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoutes: [front]}}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayAPI].httpRoutes[0]'}

  - name: an entry without a name
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoutes: [{}]}}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/router-fields, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayAPI].httpRoutes[0]'}

  - name: the Services of a TCPRoute may be in two rules
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {tcpRoute: front}}}}}}}}
    cluster: [{base: route, with: {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TCPRoute, spec: {rules: [{backendRefs: [{name: old}]}, {backendRefs: [{name: new}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: an HTTP rule with only the canary is taken for a header route
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: front}}}}}}}}
    cluster: [{base: route, with: {spec: {rules: [{backendRefs: [{name: old}]}, {backendRefs: [{name: new}]}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/gateway-backends, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayAPI].httpRoute'}

  - name: so is a numbered managed name
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: front}}, managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: route, with: {spec: {rules: [{name: testers-1, backendRefs: [{name: old}, {name: new}]}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/gateway-backends, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayAPI].httpRoute'}
        - {rule: argo/gateway-backends, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayAPI].httpRoute'}

  - name: another suffix is not
    object: {base: rollout, with: {spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: front}}, managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: route, with: {spec: {rules: [{name: testers-main, backendRefs: [{name: old}, {name: new}]}]}}}]
    expect: {allowed: true, findings: []}

  - name: a header step without useHeaderRoutes
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{setHeaderRoute: {name: testers, match: [{headerName: x}]}}], trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoutes: [{name: front}]}}, managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: route}]
    expect:
      allowed: true
      findings:
        - {rule: argo/gateway-header-routes, path: 'spec.strategy.canary.trafficRouting.plugins[argoproj-labs/gatewayAPI]'}

  - name: a single route takes header routes
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{setHeaderRoute: {name: testers, match: [{headerName: x}]}}], trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: front}}, managedRoutes: [{name: testers}]}}}}}}
    cluster: [{base: route}]
    expect: {allowed: true, findings: []}
