# Corners of the rules. The answers are model-labelled.
policy: rollout-ingress-preserve
bases:
  git:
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
  live:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: edge
      namespace: shop
      annotations:
        alb.ingress.kubernetes.io/scheme: internet-facing
        alb.ingress.kubernetes.io/target-type: ip
        alb.ingress.kubernetes.io/actions.web-root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"web-canary","ServicePort":"80","Weight":20},{"ServiceName":"web-stable","ServicePort":"80","Weight":80}]}}'
        rollouts.argoproj.io/managed-alb-annotations: '{"web":["alb.ingress.kubernetes.io/actions.web-root"]}'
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
  web:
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
  canary:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: web-public-canary
      namespace: shop
      ownerReferences:
        - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web, uid: first, controller: true}
      annotations:
        nginx.ingress.kubernetes.io/canary: 'true'
        nginx.ingress.kubernetes.io/canary-weight: '20'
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
                    name: web-canary
                    port: {number: 80}
cases:
  - name: only the claimant that lost something is looked up
    operation: UPDATE
    object: {base: git, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{"cart":["k"], "new":null}'}}}}
    oldObject: {base: live, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{"cart":["k"],"web":["alb.ingress.kubernetes.io/actions.web-root"]}'}}}}
    cluster: [{base: web}]
    expect:
      allowed: true
      findings:
        - {rule: argo/preserved, path: metadata}
      hostCalls: 1
      patch: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"web-canary","ServicePort":"80","Weight":20},{"ServiceName":"web-stable","ServicePort":"80","Weight":80}]}}', rollouts.argoproj.io/managed-alb-annotations: '{"cart":["k"],"new":null,"web":["alb.ingress.kubernetes.io/actions.web-root"]}'}}}

  - name: a record that is only reformatted stays
    operation: UPDATE
    object: {base: live, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{ "web": ["alb.ingress.kubernetes.io/actions.web-root"] }'}}}}
    oldObject: {base: live}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a malformed new record counts as empty
    operation: UPDATE
    object: {base: live, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{'}}}}
    oldObject: {base: live}
    cluster: [{base: web}]
    expect:
      allowed: true
      findings:
        - {rule: argo/preserved, path: metadata}
      patch: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{"web":["alb.ingress.kubernetes.io/actions.web-root"]}'}}}

  - name: the new object cannot claim
    operation: UPDATE
    object: {base: live, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"web-canary","ServicePort":"80","Weight":0},{"ServiceName":"web-stable","ServicePort":"80","Weight":100}]}}'}}}}
    oldObject: {base: live, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: null}}}}
    cluster: [{base: web}]
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: lookups stay bounded
    operation: UPDATE
    object: {base: git}
    oldObject: {base: git, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{
      "r0":[], "r1":[], "r2":[], "r3":[], "r4":[], "r5":[], "r6":[], "r7":[], "r8":[], "r9":[], "r10":[], "r11":[], "r12":[], "r13":[], "r14":[], "r15":[],
      "r16":[], "r17":[], "r18":[], "r19":[], "r20":[], "r21":[], "r22":[], "r23":[], "r24":[], "r25":[], "r26":[], "r27":[], "r28":[], "r29":[], "r30":[], "r31":[],
      "r32":[], "r33":[], "r34":[], "r35":[], "r36":[], "r37":[], "r38":[], "r39":[], "r40":[], "r41":[], "r42":[], "r43":[], "r44":[], "r45":[], "r46":[], "r47":[],
      "r48":[], "r49":[], "r50":[], "r51":[], "r52":[], "r53":[], "r54":[], "r55":[], "r56":[], "r57":[], "r58":[], "r59":[], "r60":[], "r61":[], "r62":[], "r63":[],
      "r64":[], "r65":[], "r66":[], "r67":[], "r68":[], "r69":[], "r70":[], "r71":[], "r72":[], "r73":[], "r74":[], "r75":[], "r76":[], "r77":[], "r78":[], "r79":[],
      "r80":[], "r81":[], "r82":[], "r83":[], "r84":[], "r85":[], "r86":[], "r87":[], "r88":[], "r89":[], "r90":[], "r91":[], "r92":[], "r93":[], "r94":[], "r95":[],
      "r96":[], "r97":[], "r98":[], "r99":[], "r100":[], "r101":[], "r102":[], "r103":[], "r104":[], "r105":[], "r106":[], "r107":[], "r108":[], "r109":[], "r110":[], "r111":[],
      "r112":[], "r113":[], "r114":[], "r115":[], "r116":[], "r117":[], "r118":[], "r119":[], "r120":[], "r121":[], "r122":[], "r123":[], "r124":[], "r125":[], "r126":[], "r127":[],
      "r128":[], "r129":[]}'}}}}
    expect:
      allowed: true
      findings:
        - {rule: common/lookup-failed, path: 'metadata.annotations[rollouts.argoproj.io/managed-alb-annotations]'}
      warns: true
      hostCalls: 128

  - name: migration keeps the pieces of Rollouts that are gone
    operation: UPDATE
    settings: {migrateLegacyRecord: true}
    object: {base: live, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: null, rollouts.argoproj.io/managed-alb-actions: 'web:alb.ingress.kubernetes.io/actions.web-root,cart:k'}}}}
    oldObject: {base: live, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: null, rollouts.argoproj.io/managed-alb-actions: 'web:alb.ingress.kubernetes.io/actions.web-root,cart:k'}}}}
    cluster: [{base: web}]
    expect:
      allowed: true
      findings:
        - {rule: argo/preserved, path: metadata}
      hostCalls: 2
      patch: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{"web":["alb.ingress.kubernetes.io/actions.web-root"]}', rollouts.argoproj.io/managed-alb-actions: 'cart:k'}}}

  - name: a spec change that loses no route needs no lookup
    operation: UPDATE
    settings: {parts: [spec]}
    object: {base: live, with: {spec: {ingressClassName: alb-internal}}}
    oldObject: {base: live}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a canary of an earlier Rollout is left alone
    operation: UPDATE
    object: {base: canary, with: {metadata: {annotations: {nginx.ingress.kubernetes.io/canary-weight: '50'}}}}
    oldObject: {base: canary}
    cluster: [{base: nginx, with: {metadata: {uid: second}}}]
    expect: {allowed: true, warns: false, hostCalls: 1}

  - name: keys under another prefix are left alone
    operation: UPDATE
    object: {base: canary, with: {metadata: {annotations: {nginx.ingress.kubernetes.io/canary-weight: '50'}}}}
    oldObject: {base: canary}
    cluster: [{base: nginx, with: {spec: {strategy: {canary: {trafficRouting: {nginx: {annotationPrefix: edge.example.com}}}}}}}]
    expect: {allowed: true, warns: false, hostCalls: 1}

  - name: labels that the canary never had are removed
    operation: UPDATE
    settings: {parts: [labels]}
    object: {base: canary, with: {metadata: {labels: {team: ops}}}}
    oldObject: {base: canary}
    cluster: [{base: nginx}]
    expect:
      allowed: true
      findings:
        - {rule: argo/preserved, path: metadata}
      warns: true
      patch: {metadata: {labels: null}}
      hostCalls: 1

  - name: no parts
    settings: {parts: []}
    expect: {settingsValid: false}
