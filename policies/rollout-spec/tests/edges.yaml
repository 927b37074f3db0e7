# Both sides of each rule's boundaries. The answers are model-labelled.
policy: rollout-spec
bases:
  canary:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web, namespace: shop}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: "web:1", ports: [{containerPort: 8080}]}]}
      strategy: {canary: {}}
  blue-green:
    base: canary
    with: {spec: {strategy: {canary: null, blueGreen: {activeService: web}}}}
  by-reference:
    base: canary
    with: {spec: {selector: null, template: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  broken:
    base: blue-green
    with: {spec: {minReadySeconds: 600}}
  service: {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}}}
  deployment:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: shop}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}
  pod-template:
    {apiVersion: v1, kind: PodTemplate, metadata: {name: web, namespace: shop}, template: {metadata: {labels: {app: web}}}}
  experiment:
    apiVersion: argoproj.io/v1alpha1
    kind: Experiment
    metadata: {name: trial, namespace: shop}
    spec: {}
cases:
  - name: counts at their lowest
    object:
      base: canary
      with:
        spec: {replicas: 0, minReadySeconds: 0, revisionHistoryLimit: 0, progressDeadlineSeconds: 1}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: negative counts
    object:
      base: canary
      with:
        spec: {replicas: -1, minReadySeconds: -1, revisionHistoryLimit: -1, progressDeadlineSeconds: -1}
    expect:
      allowed: false
      findings:
        - {rule: argo/counts, path: spec.replicas}
        - {rule: argo/counts, path: spec.minReadySeconds}
        - {rule: argo/counts, path: spec.revisionHistoryLimit}
        - {rule: argo/counts, path: spec.progressDeadlineSeconds}

  - name: ready just within the default deadline
    object: {base: canary, with: {spec: {minReadySeconds: 599}}}
    expect: {allowed: true, findings: []}

  - name: ready at the default deadline
    object: {base: canary, with: {spec: {minReadySeconds: 600}}}
    expect: {allowed: false, findings: [{rule: argo/counts, path: spec.progressDeadlineSeconds}]}

  - name: no selector
    object: {base: canary, with: {spec: {selector: null}}}
    expect: {allowed: false, findings: [{rule: argo/selector, path: spec.selector}]}

  - name: an empty selector
    object: {base: canary, with: {spec: {selector: {matchLabels: {app: null}}}}}
    expect: {allowed: false, findings: [{rule: argo/selector, path: spec.selector}]}

  - name: a malformed selector is not also a mismatch
    object: {base: canary, with: {spec: {selector: {matchExpressions: [{key: app, operator: in, values: [web]}]}}}}
    expect: {allowed: false, findings: [{rule: argo/selector, path: 'spec.selector.matchExpressions[0].operator'}]}

  - name: an expression that the labels fail
    object: {base: canary, with: {spec: {selector: {matchExpressions: [{key: tier, operator: Exists}]}}}}
    expect: {allowed: false, findings: [{rule: argo/selector-match, path: spec.template.metadata.labels}]}

  - name: a changed selector is never softened
    operation: UPDATE
    object: {base: canary}
    oldObject: {base: canary, with: {spec: {selector: {matchLabels: {tier: front}}}}}
    settings: {onMismatch: warn}
    expect: {allowed: false, findings: [{rule: argo/selector-change, path: spec.selector}]}

  - name: a move to a workload may drop the selector
    operation: UPDATE
    object: {base: by-reference}
    oldObject: {base: canary}
    cluster: [{base: deployment}]
    expect: {allowed: true, findings: []}

  - name: a move from a workload may add one
    operation: UPDATE
    object: {base: canary}
    oldObject: {base: by-reference}
    expect: {allowed: true, findings: []}

  - name: a selector that misses the workload's labels
    object: {base: by-reference, with: {spec: {selector: {matchLabels: {app: shop}}}}}
    cluster: [{base: deployment}]
    expect: {allowed: false, findings: [{rule: argo/selector-match, path: spec.selector}]}

  - name: onMismatch softens that
    object: {base: by-reference, with: {spec: {selector: {matchLabels: {app: shop}}}}}
    cluster: [{base: deployment}]
    settings: {onMismatch: warn}
    expect: {allowed: true, findings: [{rule: argo/selector-match, path: spec.selector}]}

  - name: a PodTemplate supplies no selector
    object: {base: by-reference, with: {spec: {workloadRef: {apiVersion: v1, kind: PodTemplate}}}}
    cluster: [{base: pod-template}]
    expect: {allowed: false, findings: [{rule: argo/selector, path: spec.selector}]}

  - name: a PodTemplate supplies labels
    object: {base: canary, with: {spec: {template: null, workloadRef: {apiVersion: v1, kind: PodTemplate, name: web}}}}
    cluster: [{base: pod-template}]
    expect: {allowed: true, hostCalls: 1, findings: []}

  - name: a StatefulSet is no workload
    object: {base: by-reference, with: {spec: {workloadRef: {kind: StatefulSet}}}}
    expect: {allowed: false, hostCalls: 0, findings: [{rule: argo/workload-ref, path: spec.workloadRef}]}

  - name: a Deployment without its group
    object: {base: by-reference, with: {spec: {workloadRef: {apiVersion: v1}}}}
    expect: {allowed: false, hostCalls: 0, findings: [{rule: argo/workload-ref, path: spec.workloadRef}]}

  - name: a missing workload skips the rules on labels
    object: {base: by-reference, with: {spec: {strategy: {canary: {stableService: web}}}}}
    cluster: [{base: service}]
    expect: {allowed: true, findings: [{rule: argo/workload-exists, path: spec.workloadRef}]}

  - name: a missing workload can reject
    object: {base: by-reference}
    settings: {onMissingReference: deny}
    expect: {allowed: false, findings: [{rule: argo/workload-exists, path: spec.workloadRef}]}

  - name: a known scaleDown
    object: {base: by-reference, with: {spec: {workloadRef: {scaleDown: onsuccess}}}}
    cluster: [{base: deployment}]
    expect: {allowed: true, findings: []}

  - name: scaleDown in camel case
    object: {base: by-reference, with: {spec: {workloadRef: {scaleDown: onSuccess}}}}
    cluster: [{base: deployment}]
    expect: {allowed: true, findings: [{rule: argo/workload-ref, path: spec.workloadRef.scaleDown}]}

  - name: the empty template that the controller writes back
    object: {base: by-reference, with: {spec: {template: {metadata: {labels: {}}, spec: {containers: []}}}}}
    cluster: [{base: deployment}]
    expect: {allowed: true, findings: []}

  - name: annotations beside a workload
    object: {base: by-reference, with: {spec: {template: {metadata: {annotations: {a: b}}}}}}
    cluster: [{base: deployment}]
    expect: {allowed: false, findings: [{rule: argo/workload-and-template, path: spec.template}]}

  - name: containers beside a workload are ignored
    object: {base: by-reference, with: {spec: {template: {spec: {containers: [{name: web}]}}}}}
    cluster: [{base: deployment}]
    expect: {allowed: true, findings: [{rule: argo/workload-and-template, path: spec.template}]}

  - name: no strategy
    object: {base: canary, with: {spec: {strategy: null}}}
    expect: {allowed: false, findings: [{rule: argo/strategy, path: spec.strategy}]}

  - name: no active Service
    object: {base: blue-green, with: {spec: {strategy: {blueGreen: {activeService: null, previewService: web}}}}}
    cluster: [{base: service}]
    expect: {allowed: false, findings: [{rule: argo/active-service, path: spec.strategy.blueGreen.activeService}]}

  - name: as many revisions running as are kept
    object: {base: blue-green, with: {spec: {strategy: {blueGreen: {scaleDownDelayRevisionLimit: 10}}}}}
    cluster: [{base: service}]
    expect: {allowed: true, findings: []}

  - name: one more
    object: {base: blue-green, with: {spec: {strategy: {blueGreen: {scaleDownDelayRevisionLimit: 11}}}}}
    cluster: [{base: service}]
    expect:
      allowed: false
      findings:
        - {rule: argo/revision-limit, path: spec.strategy.blueGreen.scaleDownDelayRevisionLimit}

  - name: promotion after a delay
    object: {base: blue-green, with: {spec: {strategy: {blueGreen: {autoPromotionEnabled: true, autoPromotionSeconds: 30}}}}}
    cluster: [{base: service}]
    expect: {allowed: true, findings: []}

  - name: a delay that is switched off
    object:
      base: blue-green
      with:
        spec: {strategy: {blueGreen: {autoPromotionEnabled: false, autoPromotionSeconds: 30}}}
    cluster: [{base: service}]
    expect:
      allowed: true
      findings:
        - {rule: argo/auto-promotion, path: spec.strategy.blueGreen.autoPromotionSeconds}

  - name: the highest anti-affinity weight
    object:
      base: canary
      with:
        spec: {strategy: {canary: {antiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: {weight: 100}}}}}
    expect: {allowed: true, findings: []}

  - name: an anti-affinity weight above it
    object:
      base: canary
      with:
        spec: {strategy: {canary: {antiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: {weight: 101}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/anti-affinity, path: spec.strategy.canary.antiAffinity.preferredDuringSchedulingIgnoredDuringExecution.weight}

  - name: anti-affinity of neither kind
    object: {base: blue-green, with: {spec: {strategy: {blueGreen: {antiAffinity: {}}}}}}
    cluster: [{base: service}]
    expect: {allowed: false, findings: [{rule: argo/anti-affinity, path: spec.strategy.blueGreen.antiAffinity}]}

  - name: no surge alone
    object: {base: canary, with: {spec: {strategy: {canary: {maxSurge: 0}}}}}
    expect: {allowed: true, findings: []}

  - name: no surge and nothing unavailable
    object: {base: canary, with: {spec: {strategy: {canary: {maxSurge: 0%, maxUnavailable: '0'}}}}}
    expect: {allowed: false, findings: [{rule: argo/surge, path: spec.strategy.canary.maxSurge}]}

  - name: an unreadable surge counts as zero
    object: {base: canary, with: {spec: {strategy: {canary: {maxSurge: 12.5%, maxUnavailable: 0}}}}}
    expect: {allowed: false, findings: [{rule: argo/surge, path: spec.strategy.canary.maxSurge}]}

  - name: an unreadable surge alone
    object: {base: canary, with: {spec: {strategy: {canary: {maxSurge: 12.5%}}}}}
    expect: {allowed: true, findings: [{rule: argo/surge, path: spec.strategy.canary.maxSurge}]}

  - name: dynamic scaling without a router
    object: {base: canary, with: {spec: {strategy: {canary: {dynamicStableScale: true}}}}}
    expect: {allowed: false, findings: [{rule: argo/canary-scale, path: spec.strategy.canary.dynamicStableScale}]}

  - name: dynamic scaling with any trafficRouting
    object: {base: canary, with: {spec: {strategy: {canary: {dynamicStableScale: true, trafficRouting: {}}}}}}
    expect: {allowed: true, findings: []}

  - name: dynamic scaling beside a delay of zero
    object:
      base: canary
      with:
        spec: {strategy: {canary: {dynamicStableScale: true, scaleDownDelaySeconds: 0, trafficRouting: {smi: {}}}}}
    expect: {allowed: false, findings: [{rule: argo/canary-scale, path: spec.strategy.canary.dynamicStableScale}]}

  - name: steps with only a lesser action
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              trafficRouting: {smi: {}}
              steps:
                - {plugin: {name: a/b}}
                - {setCanaryScale: {weight: 5}, setWeight: 5}
    expect: {allowed: true, findings: []}

  - name: pauses at their limits
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - {pause: {duration: 0}}
                - {pause: {duration: -0.5s}}
                - {pause: {duration: 596523h}}
    expect: {allowed: true, findings: []}

  - name: pauses beyond them
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - {pause: {duration: -1}}
                - {pause: {duration: ''}}
                - {pause: {duration: 596524h}}
    expect:
      allowed: false
      findings:
        - {rule: argo/pause-duration, path: 'spec.strategy.canary.steps[0].pause.duration'}
        - {rule: argo/pause-duration, path: 'spec.strategy.canary.steps[1].pause.duration'}
        - {rule: argo/pause-duration, path: 'spec.strategy.canary.steps[2].pause.duration'}

  - name: a plugin mirrors and runs ping-pong
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              trafficRouting: {plugins: {a/b: {}}, managedRoutes: [{name: copy}]}
              pingPong: {pingService: web, pongService: pong}
              steps:
                - {setMirrorRoute: {name: copy, match: [{path: {prefix: /}}]}}
    cluster: [{base: service}, {base: service, with: {metadata: {name: pong}}}]
    expect: {allowed: true, findings: []}

  - name: matches with no way and with two
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              trafficRouting: {istio: {}, managedRoutes: [{name: copy}]}
              steps:
                - {setHeaderRoute: {name: copy, match: [{headerName: a}]}}
                - {setMirrorRoute: {name: copy, match: [{method: {exact: GET, regex: G.*}}]}}
    expect:
      allowed: false
      findings:
        - {rule: argo/route-match, path: 'spec.strategy.canary.steps[0].setHeaderRoute.match[0].headerValue'}
        - {rule: argo/route-match, path: 'spec.strategy.canary.steps[1].setMirrorRoute.match[0].method'}

  - name: a route without trafficRouting is one fault
    object: {base: canary, with: {spec: {strategy: {canary: {steps: [{setHeaderRoute: {name: testers}}]}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/route-step, path: 'spec.strategy.canary.steps[0].setHeaderRoute'}

  - name: ping-pong without trafficRouting needs no router
    object: {base: canary, with: {spec: {strategy: {canary: {pingPong: {pingService: web}}}}}}
    cluster: [{base: service}]
    expect: {allowed: false, findings: [{rule: argo/ping-pong, path: spec.strategy.canary.pingPong.pongService}]}

  - name: one Service for both versions is asked for once
    object: {base: canary, with: {spec: {strategy: {canary: {stableService: web, canaryService: web}}}}}
    cluster: [{base: service}]
    expect: {allowed: false, hostCalls: 1, findings: [{rule: argo/services, path: spec.strategy.canary.stableService}]}

  - name: what rollout-ingress reports is left to it
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              trafficRouting: {alb: {}}
              steps:
                - {setWeight: 500}
                - {setHeaderRoute: {name: testers, match: [{headerName: a}]}}
    expect: {allowed: true, findings: []}

  - name: what rollout-mesh reports is left to it
    object: {base: canary, with: {spec: {strategy: {canary: {trafficRouting: {smi: {}}}}}}}
    expect: {allowed: true, findings: []}

  - name: another Rollout's Service
    object: {base: blue-green}
    cluster: [{base: service, with: {metadata: {annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: shop}}}}]
    expect: {allowed: false, findings: [{rule: argo/service-manager, path: spec.strategy.blueGreen.activeService}]}

  - name: onMismatch softens a Service that selects other pods
    object: {base: blue-green}
    cluster: [{base: service, with: {spec: {selector: {app: shop}}}}]
    settings: {onMismatch: warn}
    expect: {allowed: true, findings: [{rule: argo/service-selector, path: spec.strategy.blueGreen.activeService}]}

  - name: a failed lookup rejects an update too
    operation: UPDATE
    object: {base: blue-green, with: {spec: {minReadySeconds: 5}}}
    unreachable: true
    oldObject: {base: blue-green}
    expect: {allowed: false, findings: [{rule: common/lookup-failed, path: spec.strategy.blueGreen.activeService}]}

  - name: a label for the canary
    object: {base: canary, with: {spec: {strategy: {canary: {canaryMetadata: {labels: {role: canary}}}}}}}
    expect: {allowed: true, findings: []}

  - name: labels that take the selector's key
    object:
      base: canary
      with:
        spec: {strategy: {canary: {stableMetadata: {labels: {app: web}}, canaryMetadata: {labels: {app: new}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/pod-metadata, path: 'spec.strategy.canary.stableMetadata.labels[app]'}
        - {rule: argo/pod-metadata, path: 'spec.strategy.canary.canaryMetadata.labels[app]'}

  - name: a label that takes the key of the workload's selector
    object: {base: by-reference, with: {spec: {strategy: {canary: {canaryMetadata: {labels: {app: new}}}}}}}
    cluster: [{base: deployment}]
    expect:
      allowed: false
      findings:
        - {rule: argo/pod-metadata, path: 'spec.strategy.canary.canaryMetadata.labels[app]'}

  - name: an illegal label for the preview
    object: {base: blue-green, with: {spec: {strategy: {blueGreen: {previewMetadata: {labels: {role: a b}}}}}}}
    cluster: [{base: service}]
    expect:
      allowed: false
      findings:
        - {rule: argo/pod-metadata, path: 'spec.strategy.blueGreen.previewMetadata.labels[role]'}

  - name: a variable with dots and dashes
    object:
      base: canary
      with:
        spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: a.b-c}]}]}}}
    expect: {allowed: true, findings: []}

  - name: a variable that only Kubernetes takes
    object: {base: canary, with: {spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: 2FA}]}]}}}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/env-name, path: 'spec.template.spec.containers[0].env[0].name'}

  - name: a variable that neither takes is one fault
    object: {base: canary, with: {spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: A=B}]}]}}}}}
    expect: {allowed: false, findings: [{rule: pod/env-name, path: 'spec.template.spec.containers[0].env[0].name'}]}

  - name: an experiment whose Service has the longest name
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - experiment:
                    duration: 5m
                    templates:
                      - {name: baseline, specRef: stable}
                      - {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, specRef: canary, service: {}}
    expect: {allowed: true, findings: []}

  - name: one character more
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - experiment:
                    duration: 5m
                    templates:
                      - {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, specRef: canary, service: {}}
    expect:
      allowed: true
      findings:
        - {rule: argo/experiment-service, path: 'spec.strategy.canary.steps[0].experiment.templates[0].service'}

  - name: a named Service may follow a long template name
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - experiment:
                    duration: 5m
                    templates:
                      - {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn, specRef: canary, service: {name: trial}}
    expect: {allowed: true, findings: []}

  - name: names that no experiment can have
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - experiment:
                    duration: 5m
                    templates:
                      - {name: a, specRef: stable}
                      - {name: a, specRef: canary}
                      - {name: Next, specRef: canary, service: {name: a.b}}
    expect:
      allowed: false
      findings:
        - {rule: argo/experiment-names, path: 'spec.strategy.canary.steps[0].experiment.templates[1].name'}
        - {rule: argo/experiment-names, path: 'spec.strategy.canary.steps[0].experiment.templates[2].name'}
        - {rule: argo/experiment-service, path: 'spec.strategy.canary.steps[0].experiment.templates[2].service.name'}

  - name: an experiment step in days
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - experiment:
                    duration: 1d
                    templates:
                      - {name: a, specRef: stable}
    expect:
      allowed: true
      findings:
        - {rule: argo/experiment-duration, path: 'spec.strategy.canary.steps[0].experiment.duration'}

  - name: an Experiment that is ready at its deadline
    object:
      base: experiment
      with:
        spec:
          templates:
            - name: a
              minReadySeconds: 600
              selector: {matchLabels: {app: trial}}
              template: {metadata: {labels: {app: trial}}, spec: {containers: [{name: web, image: web}]}}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: every fault of an Experiment
    object:
      base: experiment
      with:
        spec:
          templates:
            - minReadySeconds: 601
              selector: {}
              template: {metadata: {labels: {app: trial}}, spec: {containers: [{name: web, image: web}]}}
            - name: b
              selector: {matchLabels: {app: web}}
              template: {metadata: {labels: {app: trial}}, spec: {containers: [{name: web, image: ''}]}}
    expect:
      allowed: false
      findings:
        - {rule: argo/experiment-names, path: 'spec.templates[0].name'}
        - {rule: argo/selector, path: 'spec.templates[0].selector'}
        - {rule: argo/experiment-deadline, path: 'spec.templates[0].minReadySeconds'}
        - {rule: argo/selector-match, path: 'spec.templates[1].template.metadata.labels'}
        - {rule: pod/image, path: 'spec.templates[1].template.spec.containers[0].image'}

  - name: a Service for two ports without names
    object:
      base: experiment
      with:
        spec:
          templates:
            - name: a
              service: {}
              selector: {matchLabels: {app: trial}}
              template: {metadata: {labels: {app: trial}}, spec: {containers: [{name: web, image: web, ports: [{containerPort: 1}, {containerPort: 2}]}]}}
    expect: {allowed: true, findings: [{rule: argo/experiment-service, path: 'spec.templates[0].service'}]}

  - name: a Rollout's own Experiment is not judged
    object:
      base: experiment
      with:
        metadata: {ownerReferences: [{kind: Rollout, name: web, controller: true}]}
        spec: {templates: [{}]}
    expect: {allowed: true, findings: []}

  - name: no spec
    object: {base: canary, with: {spec: null}}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: scaling, pausing and restarting get through
    operation: UPDATE
    object: {base: broken, with: {spec: {replicas: 0, paused: true, restartAt: '2026-01-01T00:00:00Z'}}}
    oldObject: {base: broken}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: negative replicas do not, and the stored fault only warns
    operation: UPDATE
    object: {base: broken, with: {spec: {replicas: -1}}}
    oldObject: {base: broken}
    cluster: [{base: service}]
    expect:
      allowed: false
      hostCalls: 1
      findings:
        - {rule: argo/counts, path: spec.replicas}
        - {rule: argo/counts, path: spec.progressDeadlineSeconds}

  - name: an object that is being deleted gets through
    operation: UPDATE
    object: {base: broken, with: {metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}}}
    oldObject: {base: canary}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: a wrong type silences only its own step
    object:
      base: canary
      with:
        spec:
          strategy:
            canary:
              steps:
                - {setWeight: '20'}
                - {setWeight: 101}
                - {}
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.steps[0].setWeight'}
        - {rule: argo/step-weight, path: 'spec.strategy.canary.steps[1].setWeight'}
        - {rule: argo/step-action, path: 'spec.strategy.canary.steps[2]'}

  - name: a wrong type in the strategy leaves the other rules
    object: {base: canary, with: {spec: {replicas: -1, strategy: {canary: 1}}}}
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: spec.strategy.canary}
        - {rule: argo/counts, path: spec.replicas}

  - name: labels of a wrong type are not also a mismatch
    object: {base: canary, with: {spec: {template: {metadata: {labels: {app: 1}}}}}}
    expect: {allowed: false, findings: [{rule: common/wrong-type, path: 'spec.template.metadata.labels[app]'}]}
