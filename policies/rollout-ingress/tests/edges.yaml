# Corners of the rules. The answers are model-labelled.
policy: rollout-ingress
bases:
  nginx:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      name: web
      namespace: shop
    spec:
      replicas: 4
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: web
              image: registry.example.com/web:1.4.2
              ports:
                - containerPort: 8080
      strategy:
        canary:
          stableService: web-stable
          canaryService: web-canary
          trafficRouting:
            nginx: {stableIngress: public}
          steps:
            - setWeight: 20
            - pause: {duration: 10m}
  alb:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      name: web
      namespace: shop
    spec:
      replicas: 4
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: web
              image: registry.example.com/web:1.4.2
              ports:
                - containerPort: 8080
      strategy:
        canary:
          stableService: web-stable
          canaryService: web-canary
          trafficRouting:
            alb: {ingress: edge, rootService: web-root, servicePort: 80}
          steps:
            - setWeight: 20
            - pause: {duration: 10m}
  public:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: public
      namespace: shop
    spec:
      ingressClassName: nginx
      rules:
        - host: shop.example.com
          http:
            paths:
              - path: /
                pathType: Prefix
                backend:
                  service:
                    name: web-stable
                    port: {number: 80}
  edge:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: edge
      namespace: shop
      annotations:
        alb.ingress.kubernetes.io/scheme: internet-facing
        alb.ingress.kubernetes.io/target-type: ip
    spec:
      ingressClassName: alb
      rules:
        - host: shop.example.com
          http:
            paths:
              - path: /
                pathType: Prefix
                backend:
                  service:
                    name: web-root
                    port: {name: use-annotation}
cases:
  - name: nginx takes one list and two gets
    object: {base: nginx}
    cluster: [{base: public}]
    expect: {allowed: true, warns: false, hostCalls: 3}

  - name: a repeated ALB Ingress is read once
    object: {base: alb, with: {spec: {strategy: {canary: {trafficRouting: {alb: {ingress: null, ingresses: [edge, edge]}}}}}}}
    cluster: [{base: edge}]
    expect: {allowed: true, warns: false, hostCalls: 2}

  - name: lookups stay bounded, and a rival is still found
    object: {base: alb, with: {spec: {strategy: {canary: {trafficRouting: {alb: {ingress: null, ingresses: [
      i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15,
      i16, i17, i18, i19, i20, i21, i22, i23, i24, i25, i26, i27, i28, i29, i30, i31,
      i32, i33, i34, i35, i36, i37, i38, i39, i40, i41, i42, i43, i44, i45, i46, i47,
      i48, i49, i50, i51, i52, i53, i54, i55, i56, i57, i58, i59, i60, i61, i62, i63,
      i64, i65, i66, i67, i68, i69, i70, i71, i72, i73, i74, i75, i76, i77, i78, i79,
      i80, i81, i82, i83, i84, i85, i86, i87, i88, i89, i90, i91, i92, i93, i94, i95,
      i96, i97, i98, i99, i100, i101, i102, i103, i104, i105, i106, i107, i108, i109, i110, i111,
      i112, i113, i114, i115, i116, i117, i118, i119, i120, i121, i122, i123, i124, i125, i126, i127,
      i128, i129, edge]}}}}}}}
    cluster: [{base: alb, with: {metadata: {name: cart}}}]
    expect: {allowed: false, fields: ['spec.strategy.canary.trafficRouting.alb.ingresses[130]'], hostCalls: 128}

  - name: misused fields are not looked up
    object: {base: nginx, with: {spec: {strategy: {canary: {trafficRouting: {nginx: {stableIngresses: [inner]}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/ingress-fields, path: spec.strategy.canary.trafficRouting.nginx}
      fields: [spec.strategy.canary.trafficRouting.nginx]
      hostCalls: 0

  - name: a wrong type is reported without its value
    object: {base: nginx, with: {spec: {strategy: {canary: {steps: [{setWeight: hunter2}]}}}}}
    cluster: [{base: public}]
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.steps[0].setWeight'}
      fields: ['spec.strategy.canary.steps[0].setWeight']
      omits: [hunter2]

  - name: an unreadable step silences only the rules about that step
    object: {base: nginx, with: {spec: {strategy: {canary: {canaryService: null, steps: [{setWeight: x}, {setWeight: 101}]}}}}}
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.steps[0].setWeight'}
        - {rule: argo/services, path: spec.strategy.canary.canaryService}
        - {rule: argo/step-weight, path: 'spec.strategy.canary.steps[1].setWeight'}
        - {rule: argo/ingress-exists, path: spec.strategy.canary.trafficRouting.nginx.stableIngress}

  - name: an empty plugins map is no router
    object: {base: alb, with: {spec: {strategy: {canary: {trafficRouting: {maxTrafficWeight: 50, plugins: {}}}}}}}
    cluster: [{base: edge}]
    expect:
      allowed: false
      findings:
        - {rule: argo/max-traffic-weight, path: spec.strategy.canary.trafficRouting.maxTrafficWeight}
      fields: [spec.strategy.canary.trafficRouting.maxTrafficWeight]

  - name: an empty smi block is a router
    object: {base: nginx, with: {spec: {strategy: {canary: {trafficRouting: {smi: {}}, steps: [{experiment: {templates: [{name: a, weight: 5}]}}]}}}}}
    cluster: [{base: public}]
    expect: {allowed: true, warns: false}

  - name: a prefix may have capitals
    object: {base: alb, with: {spec: {strategy: {canary: {trafficRouting: {alb: {annotationPrefix: ALB.example.com}}}}}}}
    cluster: [{base: edge}]
    expect: {allowed: true, warns: false}

  - name: a rival with another prefix shares no key
    object: {base: alb}
    cluster:
      - {base: edge}
      - base: alb
        with: {metadata: {name: cart}, spec: {strategy: {canary: {trafficRouting: {alb: {annotationPrefix: lb.example.com}}}}}}
    expect: {allowed: true, warns: false, hostCalls: 2}

  - name: a rival that is being deleted blocks nobody
    object: {base: alb}
    cluster: [{base: edge}, {base: alb, with: {metadata: {name: cart, deletionTimestamp: '2026-03-01T10:00:00Z'}}}]
    expect: {allowed: true, warns: false}

  - name: a route named like a rival's action, with the Ingress missing
    object: {base: alb, with: {spec: {strategy: {canary: {trafficRouting: {alb: {rootService: own}, managedRoutes: [{name: web-root}]}}}}}}
    cluster: [{base: alb, with: {metadata: {name: cart}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/rival-action, path: spec.strategy.canary.trafficRouting.alb.ingress}
        - {rule: argo/ingress-exists, path: spec.strategy.canary.trafficRouting.alb.ingress}
      fields: [spec.strategy.canary.trafficRouting.alb.ingress]
      mentions: [cart, alb.ingress.kubernetes.io/actions.web-root]

  - name: a record of null
    object: {base: alb}
    cluster: [{base: edge, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: 'null'}}}}]
    expect:
      allowed: false
      findings:
        - {rule: argo/ingress-record, path: spec.strategy.canary.trafficRouting.alb.ingress}
      fields: [spec.strategy.canary.trafficRouting.alb.ingress]

  - name: adding an empty object is a change
    operation: UPDATE
    object: {base: nginx, with: {spec: {strategy: {canary: {pingPong: {}}}}}}
    oldObject: {base: nginx}
    expect:
      allowed: false
      findings:
        - {rule: argo/ping-pong, path: spec.strategy.canary.pingPong.pingService}
        - {rule: argo/ping-pong, path: spec.strategy.canary.pingPong.pongService}
        - {rule: argo/ping-pong, path: spec.strategy.canary.trafficRouting.alb}
        - {rule: argo/ingress-exists, path: spec.strategy.canary.trafficRouting.nginx.stableIngress}
      fields: [spec.strategy.canary.pingPong.pingService]

  - name: versions compare as numbers
    settings: {kubernetesVersion: '1.100'}
    object: {base: nginx}
    cluster: [{base: public}]
    expect: {allowed: true, warns: false}

  - name: a version is checked even beside an API
    settings: {ingressApiVersion: networking/v1, kubernetesVersion: '1.+19'}
    expect: {settingsValid: false}

  - name: ping-pong does not stand in for the services of a second router
    checked: argo-rollouts v1.9.1
    object: {base: alb, with: {spec: {strategy: {canary: {stableService: null, canaryService: null, pingPong: {pingService: ping, pongService: pong}, trafficRouting: {alb: {rootService: web-root}, smi: {}}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/services, path: spec.strategy.canary.stableService}
        - {rule: argo/services, path: spec.strategy.canary.canaryService}
        - {rule: argo/ingress-exists, path: spec.strategy.canary.trafficRouting.alb.ingress}
      fields: [spec.strategy.canary.stableService, spec.strategy.canary.canaryService]
      onlyFields: true

  - name: cleaning up managed routes crashes on an ALB Ingress without annotations
    checked: argo-rollouts v1.9.1
    deviation: Only a warning, since applying a file usually adds one.
    object: {base: alb, with: {spec: {strategy: {canary: {trafficRouting: {managedRoutes: [{name: preview}]}}}}}}
    cluster: [{base: edge, with: {metadata: {annotations: null}}}]
    expect:
      allowed: true
      findings:
        - {rule: argo/controller-crash, path: spec.strategy.canary.trafficRouting.alb.ingress}
      warns: true
      fields: [spec.strategy.canary.trafficRouting.alb.ingress]
      mentions: [no annotations]

  - name: weights alone need no annotations
    checked: argo-rollouts v1.9.1
    object: {base: alb}
    cluster: [{base: edge, with: {metadata: {annotations: null}}}]
    expect: {allowed: true, warns: false}

  - name: nginx annotations that make illegal keys
    checked: argo-rollouts v1.9.1
    object: {base: nginx, with: {spec: {strategy: {canary: {trafficRouting: {nginx: {
      additionalIngressAnnotations: {example.com/team: a, canary-by-header: X-Canary, nginx.ingress.kubernetes.io/load-balance: ewma},
      canaryIngressAnnotations: {example.com/team: a, two words: b}}}}}}}}
    cluster: [{base: public}]
    expect:
      allowed: false
      findings:
        - {rule: argo/derived-names, path: 'spec.strategy.canary.trafficRouting.nginx.additionalIngressAnnotations[example.com/team]'}
        - {rule: argo/derived-names, path: 'spec.strategy.canary.trafficRouting.nginx.canaryIngressAnnotations[two words]'}
      onlyFields: true
      fields:
        - spec.strategy.canary.trafficRouting.nginx.additionalIngressAnnotations[example.com/team]
        - spec.strategy.canary.trafficRouting.nginx.canaryIngressAnnotations[two words]

  - name: a plugin beside nginx may mirror and run ping-pong
    checked: argo-rollouts v1.10.1
    object: {base: nginx, with: {spec: {strategy: {canary: {
      pingPong: {pingService: web-ping, pongService: web-pong},
      trafficRouting: {plugins: {example/router: {}}, managedRoutes: [{name: copy}]},
      steps: [{setMirrorRoute: {name: copy}}]}}}}}
    cluster: [{base: public}]
    expect: {allowed: true, findings: []}

  - name: without lists, a rival is not looked for
    settings: {allowLists: false}
    object: {base: alb}
    cluster: [{base: alb, with: {metadata: {name: cart}}}]
    expect:
      allowed: true
      hostCalls: 1
      findings: [{rule: argo/ingress-exists, path: spec.strategy.canary.trafficRouting.alb.ingress}]

  - name: an audit fails a mismatch that admission only warns of
    settings: {onMismatch: warn}
    request: {userInfo: {username: null, groups: null}, resource: {resource: Rollout}}
    object: {base: nginx}
    cluster: [{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: public}, spec: {rules: []}}]
    expect:
      allowed: false
      findings: [{rule: argo/ingress-service, path: spec.strategy.canary.trafficRouting.nginx.stableIngress}]

  - name: an add-on that is not installed has no objects
    hostError: "error finding resource <apiVersion> / <kind>: ApiError: 404 page not found\n: Failed to parse error data (Status { status: Some(Failure), code: 404, details: None })"
    object: {base: nginx}
    expect:
      allowed: true
      findings: [{rule: argo/ingress-exists, path: spec.strategy.canary.trafficRouting.nginx.stableIngress}]
