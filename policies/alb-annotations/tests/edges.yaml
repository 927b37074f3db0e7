# Corners of the rules. The answers are model-labelled.
policy: alb-annotations
bases:
  edge:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: edge
      namespace: shop
      annotations:
        alb.ingress.kubernetes.io/scheme: internet-facing
        alb.ingress.kubernetes.io/target-type: ip
        alb.ingress.kubernetes.io/actions.web-root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"web-canary","ServicePort":"80","Weight":20},{"ServiceName":"web-stable","ServicePort":"80","Weight":80}]}}'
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
  - name: Go's folding, surrogates, huge numbers and minus zero
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{"\ud800":1e999,"type":"forward","forwardConfig":{"targetGroup\u017f":[{"targetGroupName":"\udc00","weight":-0}]}}'}}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a repeated object merges
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{"type":"redirect","redirectConfig":{"statusCode":"HTTP_301"},"RedirectConfig":{"port":"443"}}'}}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a later null leaves the type
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{"type":"forward","type":null,"targetGroupName":"a"}'}}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a later key does not mend a wrong type
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{"type":1,"type":"forward","targetGroupName":"a"}'}}}}
    expect:
      allowed: false
      findings:
        - {rule: alb/decoding, path: 'metadata.annotations[alb.ingress.kubernetes.io/actions.web-root]'}
      fields: ['metadata.annotations[alb.ingress.kubernetes.io/actions.web-root]']
      hostCalls: 0

  - name: an empty redirect protocol is given
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{"type":"redirect","redirectConfig":{"statusCode":"HTTP_301","protocol":""}}'}}}}
    expect:
      allowed: false
      findings:
        - {rule: alb/aws-limits, path: 'metadata.annotations[alb.ingress.kubernetes.io/actions.web-root]'}
      fields: ['metadata.annotations[alb.ingress.kubernetes.io/actions.web-root]']

  - name: a header value is never quoted
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/conditions.web-root: '[{"field":"http-header","httpHeaderConfig":{"values":"hunter2"}}]'}}}}
    expect:
      allowed: false
      findings:
        - {rule: alb/decoding, path: 'metadata.annotations[alb.ingress.kubernetes.io/conditions.web-root]'}
      fields: ['metadata.annotations[alb.ingress.kubernetes.io/conditions.web-root]']
      omits: [hunter2]

  - name: a new host makes old conditions a new fault
    operation: UPDATE
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/conditions.web-root: '[{"field":"host-header","hostHeaderConfig":{"regexValues":["a.*"]}}]'}}}}
    oldObject: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/conditions.web-root: '[{"field":"host-header","hostHeaderConfig":{"regexValues":["a.*"]}}]'}}, spec: {rules: null, defaultBackend: {service: {name: web-root, port: {number: 80}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: alb/mixed-match, path: 'metadata.annotations[alb.ingress.kubernetes.io/conditions.web-root]'}
      fields: ['metadata.annotations[alb.ingress.kubernetes.io/conditions.web-root]']

  - name: a fault under another class is new
    operation: UPDATE
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{'}}}}
    oldObject: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: '{'}}, spec: {ingressClassName: nginx}}}
    expect:
      allowed: false
      findings:
        - {rule: alb/decoding, path: 'metadata.annotations[alb.ingress.kubernetes.io/actions.web-root]'}
      fields: ['metadata.annotations[alb.ingress.kubernetes.io/actions.web-root]']

  - name: an old resource backend warns
    operation: UPDATE
    object: {base: edge, with: {spec: {defaultBackend: {resource: {kind: Bucket, name: assets}}}}}
    oldObject: {base: edge, with: {spec: {defaultBackend: {resource: {kind: Bucket, name: assets}}}}}
    expect:
      allowed: true
      findings:
        - {rule: alb/backend-service, path: spec.defaultBackend}
      warns: true

  - name: another resource backend is new
    operation: UPDATE
    object: {base: edge, with: {spec: {defaultBackend: {resource: {kind: Bucket, name: media}}}}}
    oldObject: {base: edge, with: {spec: {defaultBackend: {resource: {kind: Bucket, name: assets}}}}}
    expect:
      allowed: false
      findings:
        - {rule: alb/backend-service, path: spec.defaultBackend}
      fields: [spec.defaultBackend]

  - name: dropping an action is a new fault
    operation: UPDATE
    settings: {onMissingAction: deny}
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: null}}}}
    oldObject: {base: edge}
    expect:
      allowed: false
      findings:
        - {rule: alb/missing-action, path: 'spec.rules[0].http.paths[0].backend'}
      fields: ['spec.rules[0].http.paths[0].backend']

  - name: an action that was already missing warns
    operation: UPDATE
    settings: {onMissingAction: deny}
    object: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: null}}}}
    oldObject: {base: edge, with: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.web-root: null}}}}
    expect:
      allowed: true
      findings:
        - {rule: alb/missing-action, path: 'spec.rules[0].http.paths[0].backend'}
      warns: true

  - name: an old malformed record warns
    operation: UPDATE
    object: {base: edge, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: 'null'}}}}
    oldObject: {base: edge, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: 'null'}}}}
    expect:
      allowed: true
      findings:
        - {rule: alb/record, path: 'metadata.annotations[rollouts.argoproj.io/managed-alb-annotations]'}
      warns: true

  - name: a key twice under one Rollout is not shared
    object: {base: edge, with: {metadata: {annotations: {rollouts.argoproj.io/managed-alb-annotations: '{"a":["k","k",null],"b":[null]}'}}}}
    expect: {allowed: true, warns: false, hostCalls: 0}

  - name: a prefix with a slash
    settings: {annotationPrefix: lb.example.com/}
    expect: {settingsValid: false}
