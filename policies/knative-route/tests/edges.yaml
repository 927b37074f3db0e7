# Corners that `cases.yaml` leaves out. The answers are model-labelled.
policy: knative-route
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
  service:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: shop, namespace: prod}
    spec:
      template:
        spec:
          containers:
          - image: registry.example.com/prod/shop:1.4.2
            ports:
            - {containerPort: 8080}
  configuration:
    apiVersion: serving.knative.dev/v1
    kind: Configuration
    metadata: {name: shop, namespace: prod, generation: 2}
    spec:
      template:
        spec:
          containers:
          - image: registry.example.com/prod/shop:1.4.2
            ports:
            - {containerPort: 8080}
    status:
      observedGeneration: 2
      conditions:
      - {type: Ready, status: 'True'}
      latestReadyRevisionName: shop-00002
  revision-1:
    apiVersion: serving.knative.dev/v1
    kind: Revision
    metadata:
      name: shop-00001
      namespace: prod
      generation: 1
      labels: {serving.knative.dev/configuration: shop, serving.knative.dev/service: shop}
    spec:
      containers:
      - image: registry.example.com/prod/shop:1.4.2
        ports:
        - {containerPort: 8080}
    status:
      observedGeneration: 1
      conditions:
      - {type: Ready, status: 'True'}
  revision-2:
    apiVersion: serving.knative.dev/v1
    kind: Revision
    metadata:
      name: shop-00002
      namespace: prod
      generation: 1
      labels: {serving.knative.dev/configuration: shop, serving.knative.dev/service: shop}
    spec:
      containers:
      - image: registry.example.com/prod/shop:1.4.2
        ports:
        - {containerPort: 8080}
    status:
      observedGeneration: 1
      conditions:
      - {type: Ready, status: 'True'}
  core-service:
    apiVersion: v1
    kind: Service
    metadata: {name: shop, namespace: prod}
    spec:
      ports:
      - {name: http, port: 80}
  network:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-network, namespace: knative-serving}
    data: {ingress-class: kourier.ingress.networking.knative.dev}
cases:
  - name: each object is fetched once
    object: {base: route, with: {spec: {traffic: [{revisionName: shop-00002, percent: 50}, {configurationName: shop, percent: 50}, {revisionName: shop-00002}]}}}
    cluster:
      - {base: configuration}
      - {base: revision-1}
      - {base: revision-2}
      - {base: network}
    expect: {allowed: true, warns: false, hostCalls: 3}

  - name: calls stay bounded
    object: &many-tags {base: service, with: {spec: {traffic: [{latestRevision: true, percent: 100},
      {tag: t0}, {tag: t1}, {tag: t2}, {tag: t3}, {tag: t4}, {tag: t5}, {tag: t6}, {tag: t7}, {tag: t8},
      {tag: t9}, {tag: t10}, {tag: t11}, {tag: t12}, {tag: t13}, {tag: t14}, {tag: t15}, {tag: t16}, {tag: t17},
      {tag: t18}, {tag: t19}, {tag: t20}, {tag: t21}, {tag: t22}, {tag: t23}, {tag: t24}, {tag: t25}, {tag: t26},
      {tag: t27}, {tag: t28}, {tag: t29}, {tag: t30}, {tag: t31}, {tag: t32}, {tag: t33}, {tag: t34}, {tag: t35},
      {tag: t36}, {tag: t37}, {tag: t38}, {tag: t39}, {tag: t40}, {tag: t41}, {tag: t42}, {tag: t43}, {tag: t44},
      {tag: t45}, {tag: t46}, {tag: t47}, {tag: t48}, {tag: t49}, {tag: t50}, {tag: t51}, {tag: t52}, {tag: t53},
      {tag: t54}, {tag: t55}, {tag: t56}, {tag: t57}, {tag: t58}, {tag: t59}, {tag: t60}, {tag: t61}, {tag: t62},
      {tag: t63}, {tag: t64}, {tag: t65}, {tag: t66}, {tag: t67}, {tag: t68}, {tag: t69}, {tag: t70}, {tag: t71},
      {tag: t72}, {tag: t73}, {tag: t74}, {tag: t75}, {tag: t76}, {tag: t77}, {tag: t78}, {tag: t79}, {tag: t80},
      {tag: t81}, {tag: t82}, {tag: t83}, {tag: t84}, {tag: t85}, {tag: t86}, {tag: t87}, {tag: t88}, {tag: t89},
      {tag: t90}, {tag: t91}, {tag: t92}, {tag: t93}, {tag: t94}, {tag: t95}, {tag: t96}, {tag: t97}, {tag: t98},
      {tag: t99}, {tag: t100}, {tag: t101}, {tag: t102}, {tag: t103}, {tag: t104}, {tag: t105}, {tag: t106}, {tag: t107},
      {tag: t108}, {tag: t109}, {tag: t110}, {tag: t111}, {tag: t112}, {tag: t113}, {tag: t114}, {tag: t115}, {tag: t116},
      {tag: t117}, {tag: t118}, {tag: t119}, {tag: t120}, {tag: t121}, {tag: t122}, {tag: t123}, {tag: t124}, {tag: t125},
      {tag: t126}, {tag: t127}, {tag: t128}, {tag: t129}, {tag: t130}, {tag: t131}, {tag: t132}, {tag: t133}, {tag: t134},
      {tag: t135}, {tag: t136}, {tag: t137}, {tag: t138}, {tag: t139}]}}}
    cluster:
      - {base: configuration}
      - {base: revision-1}
      - {base: revision-2}
      - {base: network}
    expect: {allowed: true, warns: true, mentions: [128 lookups], hostCalls: 128,
      findings: [{rule: common/lookup-failed, path: 'spec.traffic[127].tag'}]}

  - name: padding cannot carry a fault past the limit when both settings deny
    settings: {onMissingReference: deny}
    object: *many-tags
    cluster:
      - {base: configuration}
      - {base: revision-1}
      - {base: revision-2}
      - {base: network}
    expect: {allowed: false, code: 500, findings: [{rule: common/lookup-failed, path: 'spec.traffic[127].tag'}]}

  - name: a kind that failed is not asked again
    object: {base: route, with: {spec: {traffic: [{revisionName: a, percent: 100}, {revisionName: b}, {revisionName: c}]}}}
    unreachable: true
    expect: {allowed: false, code: 500, hostCalls: 2,
      findings: [{rule: common/lookup-failed, path: 'spec.traffic[0].revisionName'},
                 {rule: common/lookup-failed, path: metadata.name}]}

  - name: a wrong type hides no other fault
    object: {base: route, with: {metadata: {name: 1shop}, spec: {traffic: [{configurationName: shop, percent: '50'}, {configurationName: shop, tag: Beta}]}}}
    expect: {allowed: false, fields: ['metadata.name', 'spec.traffic[0].percent', 'spec.traffic[1].tag'], hostCalls: 0, omits: [add up],
      findings: [{rule: knative/name, path: metadata.name},
                 {rule: common/wrong-type, path: 'spec.traffic[0].percent'},
                 {rule: knative/tag, path: 'spec.traffic[1].tag'}]}

  - name: a traffic map is refused
    object: {base: service, with: {spec: {traffic: {percent: 100}}}}
    expect: {allowed: false, fields: ['spec.traffic'], hostCalls: 0,
      findings: [{rule: common/wrong-type, path: spec.traffic}]}

  - name: huge percents do not wrap around
    object: {base: service, with: {spec: {traffic: [{percent: 9223372036854775807}, {percent: 9223372036854775807}, {percent: 102}]}}}
    expect: {allowed: false, fields: ['spec.traffic'], hostCalls: 0, mentions: [add up],
      findings: [{rule: knative/percent-range, path: 'spec.traffic[0].percent'},
                 {rule: knative/percent-range, path: 'spec.traffic[1].percent'},
                 {rule: knative/percent-range, path: 'spec.traffic[2].percent'},
                 {rule: knative/traffic-total, path: spec.traffic}]}

  - name: a negative rollout duration is refused
    object: {base: service, with: {metadata: {annotations: {serving.knative.dev/rollout-duration: -5s}}}}
    expect: {allowed: false, fields: ['metadata.annotations[serving.knative.dev/rollout-duration]'], hostCalls: 0,
      findings: [{rule: knative/rollout-duration, path: 'metadata.annotations[serving.knative.dev/rollout-duration]'}]}

  - name: an empty first spelling hides the second
    object: {base: service, with: {metadata: {annotations: {serving.knative.dev/rollout-duration: '', serving.knative.dev/rolloutDuration: 1d, networking.knative.dev/httpOption: '', networking.knative.dev/http-protocol: x}}}}
    expect: {allowed: true, warns: false, hostCalls: 1}

  - name: a generateName skips the rules about names
    object: {base: service, with: {metadata: {name: null, generateName: shop-}, spec: {traffic: [{tag: beta, latestRevision: true, percent: 100}]}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: the first revision of a new Service may be absent
    object: {base: service, with: {spec: {traffic: [{revisionName: shop-00001, percent: 100}]}}}
    settings: {onMissingReference: deny, onFailedTarget: deny}
    expect: {allowed: true, warns: false, hostCalls: 2}

  - name: on update the first revision must exist
    operation: UPDATE
    object: {base: service, with: {spec: {traffic: [{revisionName: shop-00001, percent: 100}]}}}
    settings: {onMissingReference: deny, onFailedTarget: deny}
    oldObject: {base: service}
    expect: {allowed: false, fields: ['spec.traffic[0].revisionName'], hostCalls: 1,
      findings: [{rule: knative/missing-target, path: 'spec.traffic[0].revisionName'}]}

  - name: the latest ready revision must exist
    object: {base: route}
    settings: {onMissingReference: deny, onFailedTarget: deny}
    cluster:
      - {base: configuration}
    expect: {allowed: false, fields: ['spec.traffic[0].configurationName'], hostCalls: 3, mentions: [shop-00002],
      findings: [{rule: knative/missing-target, path: 'spec.traffic[0].configurationName'}]}

  - name: a revision without a service label is foreign
    object: {base: service, with: {spec: {traffic: [{revisionName: shop-00001, percent: 100}]}}}
    cluster:
      - {base: revision-1, with: {metadata: {labels: {serving.knative.dev/service: null}}}}
    expect: {allowed: false, fields: ['spec.traffic[0].revisionName'], hostCalls: 2,
      findings: [{rule: knative/foreign-revision, path: 'spec.traffic[0].revisionName'}]}

  - name: a name that no object can have is missing without a call
    object: {base: route, with: {spec: {traffic: [{revisionName: a/B_c, percent: 100}]}}}
    expect: {allowed: true, warns: true, mentions: [a/B_c], hostCalls: 1,
      findings: [{rule: knative/missing-target, path: 'spec.traffic[0].revisionName'}]}

  - name: a core Service that is being deleted holds no name
    object: {base: service}
    cluster:
      - {base: core-service, with: {metadata: {deletionTimestamp: '2026-03-01T10:00:00Z'}}}
    expect: {allowed: true, warns: false, hostCalls: 1}

  - name: a Route of another group holds the name
    object: {base: service}
    cluster:
      - {base: core-service, with: {metadata: {ownerReferences: [{apiVersion: route.openshift.io/v1, kind: Route, name: shop, uid: a, controller: true}]}}}
    expect: {allowed: false, fields: ['metadata.name'], hostCalls: 1,
      findings: [{rule: knative/name-taken, path: metadata.name}]}

  - name: a stored tag needs no call
    operation: UPDATE
    object: {base: service, with: {spec: {traffic: [{percent: 100}, {tag: beta}]}}}
    oldObject: {base: service, with: {spec: {traffic: [{tag: beta, latestRevision: true, percent: 100}]}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a missing config-network skips the tags
    object: {base: service, with: {spec: {traffic: [{tag: beta, latestRevision: true, percent: 100}]}}}
    expect: {allowed: true, warns: true, mentions: [config-network], hostCalls: 2,
      findings: [{rule: knative/missing-config, path: metadata.name}]}

  - name: a Service's creator cannot be edited either
    checked: knative serving v1.23.0
    operation: UPDATE
    object: {base: service, with: {metadata: {annotations: {serving.knative.dev/creator: bob}}}}
    oldObject: {base: service, with: {metadata: {annotations: {serving.knative.dev/creator: ann}}}}
    expect: {allowed: false, fields: ['metadata.annotations[serving.knative.dev/creator]'], onlyFields: true,
      findings: [{rule: knative/recorded-user, path: 'metadata.annotations[serving.knative.dev/creator]'}]}

  - name: a Service's last modifier may change with its template alone
    operation: UPDATE
    object: {base: service, with: {metadata: {annotations: {serving.knative.dev/lastModifier: bob}}, spec: {template: {spec: {timeoutSeconds: 30}}}}}
    oldObject: {base: service, with: {metadata: {annotations: {serving.knative.dev/lastModifier: ann}}}}
    expect: {allowed: true}

  - name: a Service makes the Configuration that its orphaned Revision names
    checked: knative serving v1.23.0
    settings: {onMissingReference: deny}
    object: {base: service, with: {spec: {traffic: [{revisionName: shop-blue, percent: 100}]}}}
    cluster:
      - apiVersion: serving.knative.dev/v1
        kind: Revision
        metadata:
          name: shop-blue
          namespace: prod
          labels: {serving.knative.dev/configuration: shop, serving.knative.dev/service: shop}
    expect: {allowed: true, warns: false, hostCalls: 2}
