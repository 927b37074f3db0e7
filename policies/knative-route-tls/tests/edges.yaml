# Corners that `cases.yaml` leaves out. The answers are model-labelled.
policy: knative-route-tls
bases:
  route:
    apiVersion: serving.knative.dev/v1
    kind: Route
    metadata: {name: shop, namespace: prod}
    spec:
      traffic:
      - {configurationName: shop, percent: 100}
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
  network-tls:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-network, namespace: knative-serving}
    data: {external-domain-tls: Enabled, http-protocol: Redirected}
  domain:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-domain, namespace: knative-serving}
    data: {example.com: ''}
  wildcard:
    apiVersion: networking.internal.knative.dev/v1alpha1
    kind: Certificate
    metadata:
      name: prod.example.com
      namespace: prod
      generation: 1
      labels: {networking.knative.dev/wildcardDomain: example.com}
    spec:
      dnsNames: ['*.prod.example.com']
      domain: example.com
      secretName: prod.example.com
    status:
      observedGeneration: 1
      conditions:
      - {type: Ready, status: 'True'}
cases:
  - name: certificates are listed once
    object: {base: service, with: {spec: {traffic: [{tag: beta, percent: 100}, {tag: next}]}}}
    cluster:
      - {base: network-tls}
      - {base: domain}
      - {base: wildcard}
    expect: {allowed: true, warns: false, hostCalls: 6}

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
      - {base: network-tls}
      - {base: domain}
      - {base: wildcard}
    expect: {allowed: true, warns: true, mentions: ['spec.traffic[125].tag'], hostCalls: 128,
      findings: [{rule: common/lookup-failed, path: 'spec.traffic[125].tag'}]}

  - name: padding cannot carry a fault past the limit when both settings deny
    settings: {onMissingReference: deny}
    object: *many-tags
    cluster:
      - {base: network-tls}
      - {base: domain}
      - {base: wildcard}
    expect: {allowed: false, code: 500, findings: [{rule: common/lookup-failed, path: 'spec.traffic[125].tag'}]}

  - name: without lists, no Certificate is looked for
    settings: {allowLists: false}
    object: {base: service}
    cluster: [{base: network-tls}, {base: domain}]
    expect: {allowed: true, findings: [], hostCalls: 3}

  - name: no list is made when no answer could matter
    object: {base: route}
    settings: {onUncoveredHost: allow}
    cluster:
      - {base: network-tls}
      - {base: domain}
    expect: {allowed: true, warns: false, hostCalls: 3}

  - name: a private domain needs one call
    object: {base: route}
    cluster:
      - {base: domain, with: {data: {example.com: null}}}
    expect: {allowed: true, warns: false, hostCalls: 1}

  - name: without a default the private domain loses its selector
    object: {base: route, with: {metadata: {labels: {app: shop, tier: internal}}}}
    settings: {onUncoveredHost: deny, configDomain: {z.example.org: 'selector: {app: shop}', svc.cluster.local: 'selector: {app: shop, tier: internal}'}}
    cluster:
      - {base: network-tls}
      - {base: domain}
    expect: {allowed: false, fields: ['metadata.name'], hostCalls: 3, mentions: [shop.prod.z.example.org],
      findings: [{rule: knative/certificate-pending, path: metadata.name}]}

  - name: a Service carries the label of its Route
    object: {base: service}
    settings: {configDomain: {example.org: 'selector: {serving.knative.dev/service: shop}'}}
    cluster:
      - {base: network-tls}
      - {base: domain}
    expect: {allowed: true, warns: true, mentions: [shop.prod.example.org], hostCalls: 3,
      findings: [{rule: knative/certificate-pending, path: metadata.name}]}

  - name: an unreadable domain entry only warns
    object: {base: route}
    settings: {onMissingReference: deny}
    cluster:
      - {base: domain, with: {data: {example.com: '[a]'}}}
    expect: {allowed: true, warns: true, mentions: [config-domain], hostCalls: 1,
      findings: [{rule: knative/unreadable-config, path: metadata.name}]}

  - name: a private placeholder needs no config-network
    object: {base: route}
    cluster:
      - {base: domain}
      - {base: core-service, with: {metadata: {labels: {serving.knative.dev/route: shop, networking.knative.dev/visibility: cluster-local}}}}
    expect: {allowed: true, warns: false, hostCalls: 2}

  - name: the placeholder of another route hides nothing
    object: {base: route}
    settings: {onUncoveredHost: deny, onPlainHttp: deny}
    cluster:
      - {base: network-tls}
      - {base: domain}
      - {base: core-service, with: {metadata: {labels: {serving.knative.dev/route: cart, networking.knative.dev/visibility: cluster-local}}}}
    expect: {allowed: false, fields: ['metadata.name'], hostCalls: 4,
      findings: [{rule: knative/certificate-pending, path: metadata.name}]}

  - name: the template does not see the visibility label
    object: {base: route, with: {metadata: {labels: {networking.knative.dev/visibility: public}}}}
    cluster:
      - {base: network-tls, with: {data: {domain-template: '{{.Name}}{{index .Labels "networking.knative.dev/visibility"}}.{{.Domain}}'}}}
      - {base: domain}
    expect: {allowed: true, warns: true, mentions: [shop.example.com], hostCalls: 4,
      findings: [{rule: knative/certificate-pending, path: metadata.name}]}

  - name: a host in the cluster domain is skipped
    object: {base: route}
    settings: {onUncoveredHost: deny, onPlainHttp: deny}
    cluster:
      - {base: network-tls, with: {data: {domain-template: '{{.Name}}.svc.cluster.local'}}}
      - {base: domain}
    expect: {allowed: true, warns: false, hostCalls: 3}

  - name: an unsupported tag template leaves the main host judged
    object: {base: service, with: {spec: {traffic: [{tag: beta, percent: 100}, {tag: next}]}}}
    settings: {onUncoveredHost: deny, onPlainHttp: deny}
    cluster:
      - {base: network-tls, with: {data: {tag-template: '{{.Tag | print}}'}}}
      - {base: domain}
    expect: {allowed: false, fields: ['metadata.name'], hostCalls: 4, mentions: [tag-template], omits: [beta-shop],
      findings: [{rule: knative/unsupported-template, path: 'spec.traffic[0].tag'},
                 {rule: knative/certificate-pending, path: metadata.name}]}

  - name: faults in the traffic list are left alone
    object: {base: service, with: {spec: {traffic: [{tag: V_1, percent: '1'}, {tag: a}, {tag: a}]}}}
    cluster:
      - {base: network-tls}
      - {base: domain}
      - {base: wildcard}
    expect: {allowed: true, warns: false, hostCalls: 5}

  - name: a generateName has no hosts
    object: {base: route, with: {metadata: {name: null, generateName: shop-}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: yes does not opt out
    object: {base: route, with: {metadata: {annotations: {networking.knative.dev/disableAutoTLS: 'yes', networking.knative.dev/disable-auto-tls: 'true'}}}}
    cluster:
      - {base: network-tls}
      - {base: domain}
      - {base: wildcard}
    expect: {allowed: true, warns: false, hostCalls: 4}

  - name: a failed lookup skips the host
    object: {base: route}
    settings: {onLookupError: warn, onUncoveredHost: deny, configDomain: {example.com: ''}, configNetwork: {}}
    unreachable: true
    expect: {allowed: true, warns: true, mentions: [could not read], hostCalls: 1,
      findings: [{rule: common/lookup-failed, path: metadata.name}]}

  - name: moving tags needs no call
    operation: UPDATE
    object: {base: service, with: {spec: {traffic: [{tag: next, percent: 100}, {tag: beta}]}}}
    oldObject: {base: service, with: {spec: {traffic: [{tag: beta, percent: 100}, {tag: next}]}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: an update is faulted only for its new tag
    operation: UPDATE
    object: {base: service, with: {spec: {traffic: [{tag: beta, percent: 100}, {tag: next}]}}}
    settings: {onUncoveredHost: deny, onPlainHttp: deny}
    oldObject: {base: service, with: {spec: {traffic: [{tag: beta, percent: 100}]}}}
    cluster:
      - {base: network-tls}
      - {base: domain}
    expect: {allowed: false, fields: ['spec.traffic[1].tag'], hostCalls: 6, omits: [metadata.name, beta-shop],
      findings: [{rule: knative/certificate-pending, path: 'spec.traffic[1].tag'}]}

  - name: a new fault of an old host is reported
    operation: UPDATE
    object: {base: route, with: {metadata: {annotations: {networking.knative.dev/http-protocol: enabled}}}}
    settings: {onUncoveredHost: deny, onPlainHttp: deny}
    oldObject: {base: route}
    cluster:
      - {base: network-tls}
      - {base: domain}
    expect: {allowed: false, fields: ['metadata.annotations[networking.knative.dev/http-protocol]'], hostCalls: 4, omits: [metadata.name],
      findings: [{rule: knative/plain-http, path: 'metadata.annotations[networking.knative.dev/http-protocol]'}]}

  - name: a stored visibility label is not reported again
    operation: UPDATE
    object: {base: route, with: {metadata: {labels: {serving.knative.dev/visibility: cluster-local, team: web}}}}
    oldObject: {base: route, with: {metadata: {labels: {serving.knative.dev/visibility: cluster-local}}}}
    cluster:
      - {base: network-tls}
      - {base: domain}
      - {base: wildcard}
    expect: {allowed: true, warns: false, hostCalls: 4}

  - name: a selector's unquoted yes and 1.10 are read as Go prints them
    checked: knative serving v1.23.0
    settings: {configNetwork: {}, configDomain: {example.com: '', example.org: 'selector: {public: yes, version: 1.10}'}}
    object: {base: route, with: {metadata: {labels: {public: 'true', version: '1.1'}}}}
    expect: {allowed: true, mentions: [shop.prod.example.org],
      findings: [{rule: knative/tls-off, path: metadata.name},
                 {rule: knative/plain-http, path: metadata.name}]}

  - name: a selector's unquoted yes does not match the label yes
    checked: knative serving v1.23.0
    settings: {configNetwork: {}, configDomain: {example.com: '', example.org: 'selector: {public: yes}'}}
    object: {base: route, with: {metadata: {labels: {public: 'yes'}}}}
    expect: {allowed: true, mentions: [shop.prod.example.com],
      findings: [{rule: knative/tls-off, path: metadata.name},
                 {rule: knative/plain-http, path: metadata.name}]}

  - name: a selector's octal number is not guessed at
    deviation: An unquoted number in an unusual form makes a selector unreadable.
    settings: {configDomain: {example.org: 'selector: {version: 010}'}}
    expect: {settingsValid: false}
