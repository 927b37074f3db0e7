# Both sides of each boundary. The answers are model-labelled.
policy: knative-config
bases:
  autoscaler: {apiVersion: v1, kind: ConfigMap, metadata: {name: config-autoscaler, namespace: knative-serving}}
  certmanager: {base: autoscaler, with: {metadata: {name: config-certmanager}}}
  defaults: {base: autoscaler, with: {metadata: {name: config-defaults}}}
  deployment: {base: autoscaler, with: {metadata: {name: config-deployment}}}
  domain: {base: autoscaler, with: {metadata: {name: config-domain}}}
  features: {base: autoscaler, with: {metadata: {name: config-features}}}
  gc: {base: autoscaler, with: {metadata: {name: config-gc}}}
  leader-election: {base: autoscaler, with: {metadata: {name: config-leader-election}}}
  logging: {base: autoscaler, with: {metadata: {name: config-logging}}}
  network: {base: autoscaler, with: {metadata: {name: config-network}}}
  shipped:
    base: logging
    with:
      metadata:
        labels: {app.kubernetes.io/name: knative-serving}
        annotations: {knative.dev/example-checksum: '9fbadef3'}
  serving: {apiVersion: operator.knative.dev/v1beta1, kind: KnativeServing, metadata: {name: knative, namespace: serverless}}
cases:
  - name: autoscaler values at their lower limits
    object:
      base: autoscaler
      with:
        data:
          min-scale: '0'
          max-scale: '0'
          max-scale-up-rate: '1.001'
          activator-capacity: '1'
          container-concurrency-target-percentage: '100'
          container-concurrency-target-default: '0.01'
          requests-per-second-target-default: '0.01'
          target-burst-capacity: '0'
          panic-window-percentage: '1'
          panic-threshold-percentage: '-5'
          stable-window: '6s'
          scale-down-delay: '0'
          scale-to-zero-grace-period: '1ns'
          scale-to-zero-pod-retention-period: '0s'
    expect: {allowed: true, findings: []}

  - name: autoscaler values just below their limits
    object:
      base: autoscaler
      with:
        data:
          min-scale: '-1'
          max-scale-up-rate: '1'
          activator-capacity: '0.99'
          container-concurrency-target-percentage: '0'
          container-concurrency-target-default: '0.009'
          requests-per-second-target-default: '0.009'
          target-burst-capacity: '-0.5'
          panic-window-percentage: '0.9'
          stable-window: '5s'
          scale-down-delay: '-1s'
          scale-to-zero-grace-period: '0s'
          scale-to-zero-pod-retention-period: '-1ns'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[min-scale]'}
        - {rule: knative/config-value, path: 'data[max-scale-up-rate]'}
        - {rule: knative/config-value, path: 'data[activator-capacity]'}
        - {rule: knative/config-value, path: 'data[container-concurrency-target-percentage]'}
        - {rule: knative/config-value, path: 'data[container-concurrency-target-default]'}
        - {rule: knative/config-value, path: 'data[requests-per-second-target-default]'}
        - {rule: knative/config-value, path: 'data[target-burst-capacity]'}
        - {rule: knative/config-value, path: 'data[panic-window-percentage]'}
        - {rule: knative/config-value, path: 'data[stable-window]'}
        - {rule: knative/config-value, path: 'data[scale-down-delay]'}
        - {rule: knative/config-value, path: 'data[scale-to-zero-grace-period]'}
        - {rule: knative/config-value, path: 'data[scale-to-zero-pod-retention-period]'}

  - name: autoscaler values at their upper limits
    object:
      base: autoscaler
      with:
        data:
          min-scale: '2147483647'
          max-scale: '2147483647'
          max-scale-limit: '2147483647'
          panic-window-percentage: '100'
          stable-window: '1h'
    expect: {allowed: true, findings: []}

  - name: autoscaler values just above their limits
    object:
      base: autoscaler
      with:
        data:
          max-scale: '2147483648'
          container-concurrency-target-percentage: '100.1'
          panic-window-percentage: '100.1'
          stable-window: '1h1s'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[max-scale]'}
        - {rule: knative/config-value, path: 'data[container-concurrency-target-percentage]'}
        - {rule: knative/config-value, path: 'data[panic-window-percentage]'}
        - {rule: knative/config-value, path: 'data[stable-window]'}

  - name: numbers and booleans are not trimmed
    object: {base: autoscaler, with: {data: {enable-scale-to-zero: 'true ', min-scale: ' 1'}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[enable-scale-to-zero]'}
        - {rule: knative/config-value, path: 'data[min-scale]'}

  - name: a bad value silences only its own relations
    object: {base: autoscaler, with: {data: {max-scale: 'ten', max-scale-limit: '5'}}}
    expect: {allowed: false, findings: [{rule: knative/config-value, path: 'data[max-scale]'}]}

  - name: an unquoted number silences only its own key
    object: {base: autoscaler, with: {data: {min-scale: 1, stable-window: '60'}}}
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'data[min-scale]'}
        - {rule: knative/config-value, path: 'data[stable-window]'}

  - name: a maximum above the limit
    object: {base: autoscaler, with: {data: {max-scale: '6', max-scale-limit: '5'}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/config-relation, path: 'data[max-scale]'}
        - {rule: knative/config-relation, path: 'data[max-scale-limit]'}

  - name: an initial scale of 0 needs its switch
    object: {base: autoscaler, with: {data: {initial-scale: '0'}}}
    expect: {allowed: false, findings: [{rule: knative/config-relation, path: 'data[initial-scale]'}]}

  - name: the default percentage takes the lowest target too low
    object: {base: autoscaler, with: {data: {container-concurrency-target-default: '0.01'}}}
    expect: {allowed: false, findings: [{rule: knative/config-relation, path: 'data[container-concurrency-target-default]'}]}

  - name: timeouts and concurrency at their limits
    object:
      base: defaults
      with:
        data:
          revision-timeout-seconds: '600'
          revision-response-start-timeout-seconds: '600'
          revision-idle-timeout-seconds: '600'
          container-concurrency: '1000'
    expect: {allowed: true, findings: []}

  - name: a short timeout takes the response start timeout with it
    object: {base: defaults, with: {data: {revision-timeout-seconds: '30'}}}
    expect: {allowed: true, findings: []}

  - name: a limit below the default timeout
    object: {base: defaults, with: {data: {max-revision-timeout-seconds: '299'}}}
    expect: {allowed: false, findings: [{rule: knative/config-relation, path: 'data[max-revision-timeout-seconds]'}]}

  - name: timeouts and concurrency just above their limits
    object:
      base: defaults
      with:
        data:
          revision-response-start-timeout-seconds: '301'
          revision-idle-timeout-seconds: '301'
          container-concurrency: '1001'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-relation, path: 'data[revision-response-start-timeout-seconds]'}
        - {rule: knative/config-relation, path: 'data[revision-idle-timeout-seconds]'}
        - {rule: knative/config-relation, path: 'data[container-concurrency]'}

  - name: defaults of the wrong form
    object:
      base: defaults
      with:
        data:
          revision-timeout-seconds: '300s'
          container-concurrency: '-1'
          container-concurrency-max-limit: '0'
          revision-memory-limit: '512MB'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[revision-timeout-seconds]'}
        - {rule: knative/config-value, path: 'data[container-concurrency]'}
        - {rule: knative/config-value, path: 'data[container-concurrency-max-limit]'}
        - {rule: knative/config-value, path: 'data[revision-memory-limit]'}

  - name: a container name with an open action
    object: {base: defaults, with: {data: {container-name-template: '{{.Name}'}}}
    expect: {allowed: false, findings: [{rule: knative/config-template, path: 'data[container-name-template]'}]}

  - name: a patch of config-deployment needs no image
    object:
      base: deployment
      with:
        data:
          progress-deadline: '1s'
          digest-resolution-timeout: '1ms'
          runtime-class-name: 'gvisor: {}'
    expect: {allowed: true, findings: []}

  - name: deployment values of the wrong form
    object:
      base: deployment
      with:
        data:
          queue-sidecar-image: ' '
          progress-deadline: '1500ms'
          digest-resolution-timeout: '0s'
          queueSidecarCPULimit: '1 core'
          default-affinity-type: 'None'
          runtime-class-name: 'gvisor'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[queue-sidecar-image]'}
        - {rule: knative/config-value, path: 'data[progress-deadline]'}
        - {rule: knative/config-value, path: 'data[digest-resolution-timeout]'}
        - {rule: knative/config-value, path: 'data[queueSidecarCPULimit]'}
        - {rule: knative/config-value, path: 'data[default-affinity-type]'}
        - {rule: knative/config-value, path: 'data[runtime-class-name]'}

  - name: an overridden key need only parse
    object: {base: deployment, with: {data: {progress-deadline: '5m', progressDeadline: '0s'}}}
    expect: {allowed: true, findings: []}

  - name: an overridden key must still parse
    object: {base: deployment, with: {data: {progress-deadline: '5m', progressDeadline: '300'}}}
    expect: {allowed: false, findings: [{rule: knative/config-value, path: 'data[progressDeadline]'}]}

  - name: garbage collection may be empty or disabled
    object:
      base: gc
      with:
        data:
          retain-since-create-time: ''
          retain-since-last-active-time: ' Disabled '
          min-non-active-revisions: '5000'
          max-non-active-revisions: 'DISABLED'
    expect: {allowed: true, findings: []}

  - name: as many revisions at most as at least
    object: {base: gc, with: {data: {max-non-active-revisions: '20'}}}
    expect: {allowed: true, findings: []}

  - name: an empty maximum is the default
    object: {base: gc, with: {data: {min-non-active-revisions: '1001', max-non-active-revisions: ''}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/config-relation, path: 'data[min-non-active-revisions]'}
        - {rule: knative/config-relation, path: 'data[max-non-active-revisions]'}

  - name: garbage collection values of the wrong form
    object:
      base: gc
      with:
        data:
          retain-since-create-time: '7d'
          retain-since-last-active-time: '-1s'
          min-non-active-revisions: 'disabled'
          max-non-active-revisions: '-1'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[retain-since-create-time]'}
        - {rule: knative/config-value, path: 'data[retain-since-last-active-time]'}
        - {rule: knative/config-value, path: 'data[min-non-active-revisions]'}
        - {rule: knative/config-value, path: 'data[max-non-active-revisions]'}

  - name: network values in any letter case, or empty
    object:
      base: network
      with:
        data:
          http-protocol: 'Redirected'
          httpProtocol: 'overridden'
          system-internal-tls: ''
          cluster-local-domain-tls: 'ENABLED'
          external-domain-tls: 'Enabled'
          rollout-duration: '0'
    expect: {allowed: true, findings: []}

  - name: network values of the wrong form
    object:
      base: network
      with:
        data:
          autocreate-cluster-domain-claims: 'enabled'
          rolloutDuration: '-1'
          system-internal-tls: 'true'
          namespace-wildcard-cert-selector: 'all'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[autocreate-cluster-domain-claims]'}
        - {rule: knative/config-value, path: 'data[rolloutDuration]'}
        - {rule: knative/config-value, path: 'data[system-internal-tls]'}
        - {rule: knative/config-value, path: 'data[namespace-wildcard-cert-selector]'}

  - name: true does not switch TLS on
    object: {base: network, with: {data: {auto-tls: 'true'}}}
    expect: {allowed: true, findings: [{rule: knative/ignored-config-value, path: 'data[auto-tls]'}]}

  - name: the name of an ingress is not its class
    object: {base: network, with: {data: {ingress-class: 'kourier'}}}
    expect: {allowed: true, findings: [{rule: knative/default-ingress-class, path: 'data[ingress-class]'}]}

  - name: a template beyond the subset is not judged
    object: {base: network, with: {data: {domain-template: '{{printf "%s/%s" .Domain .Name}}'}}}
    expect: {allowed: true, findings: []}

  - name: an unknown field may stand in a branch that is not taken
    object: {base: network, with: {data: {tag-template: '{{if .Tag}}{{.Tag}}{{else}}{{.tag}}{{end}}'}}}
    expect: {allowed: true, findings: []}

  - name: a final slash is no path
    object: {base: network, with: {data: {domain-template: '{{.Name}}.{{.Domain}}/'}}}
    expect: {allowed: true, findings: []}

  - name: unknown fields
    object:
      base: network
      with:
        data:
          domain-template: '{{.name}}.{{.Domain}}'
          tag-template: '{{Tag}}-{{.Name}}'
    expect:
      allowed: false
      findings:
        - {rule: knative/config-template, path: 'data[domain-template]'}
        - {rule: knative/config-template, path: 'data[tag-template]'}

  - name: an empty domain template yields no host
    object: {base: network, with: {data: {domain-template: ''}}}
    expect: {allowed: false, findings: [{rule: knative/config-template, path: 'data[domain-template]'}]}

  - name: a domain template with a scheme
    object: {base: network, with: {data: {domainTemplate: 'https://{{.Name}}.{{.Domain}}'}}}
    expect: {allowed: false, findings: [{rule: knative/config-template, path: 'data[domainTemplate]'}]}

  - name: domains with and without a selector
    object:
      base: domain
      with:
        data:
          _example: 'any: [text'
          example.com: ''
          example.org: "selector:\n  app: shop\n"
    expect: {allowed: true, findings: []}

  - name: a selector is a plain map
    object: {base: domain, with: {data: {example.com: 'selector: {matchLabels: {app: shop}}'}}}
    expect: {allowed: false, findings: [{rule: knative/domain-entry, path: 'data[example.com]'}]}

  - name: a wildcard is not a domain
    object: {base: domain, with: {data: {'*.example.com': ''}}}
    expect: {allowed: true, findings: [{rule: knative/domain-entry, path: 'data[*.example.com]'}]}

  - name: an alias is named, and not refused
    object: {base: domain, with: {data: {example.com: '{x: &x {a: b}, selector: *x}'}}}
    expect: {allowed: true, findings: [{rule: knative/unsupported-domain-entry, path: 'data[example.com]'}]}

  - name: flags in any letter case
    object: {base: features, with: {data: {multi-container: 'Allowed', secure-pod-defaults: 'allowrootbounded'}}}
    expect: {allowed: true, findings: []}

  - name: secure defaults cannot be merely allowed
    object: {base: features, with: {data: {secure-pod-defaults: 'allowed'}}}
    expect: {allowed: true, findings: [{rule: knative/ignored-config-value, path: 'data[secure-pod-defaults]'}]}

  - name: a key two edits from a known one
    object: {base: autoscaler, with: {data: {Stabel_Window: '60s'}}}
    expect: {allowed: true, findings: [{rule: knative/ignored-config-key, path: 'data[Stabel_Window]'}], mentions: [stable-window]}

  - name: a key three edits from a known one
    object: {base: autoscaler, with: {data: {stabel-windo: '60s'}}}
    expect: {allowed: true, findings: []}

  - name: a key of another ConfigMap
    object: {base: defaults, with: {data: {progress-deadline: '20m'}}}
    expect: {allowed: true, findings: [{rule: knative/ignored-config-key, path: 'data[progress-deadline]'}], mentions: [config-deployment]}

  - name: an issuer is a mapping
    object: {base: certmanager, with: {data: {issuerRef: 'letsencrypt', clusterLocalIssuerRef: 'kind: Issuer'}}}
    expect: {allowed: false, findings: [{rule: knative/config-value, path: 'data[issuerRef]'}]}

  - name: ten buckets
    object: {base: leader-election, with: {data: {buckets: '10'}}}
    expect: {allowed: true, findings: []}

  - name: eleven buckets, and a lease without a unit
    object: {base: leader-election, with: {data: {lease-duration: '60', buckets: '11'}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/config-value, path: 'data[lease-duration]'}
        - {rule: knative/config-value, path: 'data[buckets]'}

  - name: an unknown log level
    object: {base: logging, with: {data: {loglevel.controller: 'trace', loglevel.webhook: 'DEBUG'}}}
    expect: {allowed: false, findings: [{rule: knative/config-value, path: 'data[loglevel.controller]'}]}

  - name: blank lines and line ends are no edit of the example
    object: {base: shipped, with: {data: {_example: " a\r\n\nb\n"}}}
    expect: {allowed: true, findings: []}

  - name: a space within the example is an edit
    object: {base: shipped, with: {data: {_example: "a \nb"}}}
    expect: {allowed: false, findings: [{rule: knative/edited-example, path: 'data[_example]'}]}

  - name: without the label the example is free
    object: {base: shipped, with: {metadata: {labels: null}, data: {_example: edited}}}
    expect: {allowed: true, findings: []}

  - name: another ConfigMap of the namespace is not read
    object: {base: gc, with: {metadata: {name: config-istio}, data: 7}}
    expect: {allowed: true, findings: []}

  - name: the namespace is a setting
    settings: {knativeNamespace: serverless}
    object: {base: gc, with: {metadata: {namespace: serverless}, data: {min-non-active-revisions: many}}}
    expect: {allowed: false, findings: [{rule: knative/config-value, path: 'data[min-non-active-revisions]'}]}

  - name: another bad value is a new fault
    operation: UPDATE
    object: {base: autoscaler, with: {data: {stable-window: '90'}}}
    oldObject: {base: autoscaler, with: {data: {stable-window: '60'}}}
    expect: {allowed: false, findings: [{rule: knative/config-value, path: 'data[stable-window]'}]}

  - name: a stored relation is a new fault once either side moves
    operation: UPDATE
    object: {base: autoscaler, with: {data: {min-scale: '5', max-scale: '4'}}}
    oldObject: {base: autoscaler, with: {data: {min-scale: '5', max-scale: '3'}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/config-relation, path: 'data[min-scale]'}
        - {rule: knative/config-relation, path: 'data[max-scale]'}

  - name: a KnativeServing may keep a stored fault
    operation: UPDATE
    object: {base: serving, with: {spec: {config: {autoscaler: {stable-window: '60'}}}}}
    oldObject: {base: serving, with: {spec: {config: {autoscaler: {stable-window: '60'}}}}}
    expect: {allowed: true, findings: [{rule: knative/config-value, path: 'spec.config[autoscaler][stable-window]'}]}

  - name: of two spellings the short one is dropped unread
    object: {base: serving, with: {spec: {config: {network: {http-protocol: redirect}, config-network: {}}}}}
    expect: {allowed: true, findings: [{rule: knative/ignored-config-map, path: 'spec.config[network]'}]}

  - name: a misspelt name is dropped, but an ingress has its own
    object: {base: serving, with: {spec: {config: {autoscaling: {min-scale: '1'}, kourier: {a: b}}}}}
    expect: {allowed: true, findings: [{rule: knative/ignored-config-map, path: 'spec.config[autoscaling]'}]}

  - name: an entry of the wrong type silences only itself
    object: {base: serving, with: {spec: {config: {gc: none, network: {rollout-duration: 5m}}}}}
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.config[gc]'}
        - {rule: knative/config-value, path: 'spec.config[network][rollout-duration]'}

  - name: Kourier alone needs its class
    object: {base: serving, with: {spec: {ingress: {kourier: {enabled: true}}}}}
    expect: {allowed: true, findings: [{rule: knative/default-ingress-class, path: 'spec.ingress.kourier'}]}

  - name: Kourier beside Istio does not
    object: {base: serving, with: {spec: {ingress: {kourier: {enabled: true}, istio: {enabled: true}}}}}
    expect: {allowed: true, findings: []}
