policy: rollout-analysis
bases:
  template:
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisTemplate
    metadata: {name: health, namespace: shop}
    spec:
      metrics: [{name: health, provider: {web: {url: 'http://web/health'}}}]
  other:
    base: template
    with: {metadata: {name: other}, spec: {metrics: [{name: other, provider: {web: {url: 'http://web/other'}}}]}}
  rollout:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web, namespace: shop}
    spec: {template: {metadata: {labels: {app: web}}}}
  step:
    base: rollout
    with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}]}}]}}}}
  background:
    base: rollout
    with: {spec: {strategy: {canary: {analysis: {templates: [{templateName: health}]}}}}}
  experiment:
    apiVersion: argoproj.io/v1alpha1
    kind: Experiment
    metadata: {name: trial, namespace: shop}
    spec: {templates: [{name: trial}], analyses: [{name: health, templateName: health}]}
cases:
  # Templates
  - name: a metric's name repeats
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {web: {url: 'http://web'}}}, {name: m, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-name, path: 'spec.metrics[1].name'}]}

  - name: a template may only include others
    object: {base: template, with: {spec: {metrics: null, templates: [{templateName: other}, {templateName: health, clusterScope: true}]}}}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: a template includes itself
    object: {base: template, with: {spec: {templates: [{templateName: health}]}}}
    expect: {allowed: false, findings: [{rule: argo/template-includes-itself, path: 'spec.templates[0]'}]}

  - name: no failure limit beside a success limit
    object: {base: template, with: {spec: {metrics: [{name: m, failureLimit: -1, consecutiveSuccessLimit: 1, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: neither limit
    object: {base: template, with: {spec: {metrics: [{name: m, failureLimit: -1, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-limits, path: 'spec.metrics[0].failureLimit'}]}

  - name: the success limit may come from an argument
    object: {base: template, with: {spec: {args: [{name: a}], metrics: [{name: m, failureLimit: -1, consecutiveSuccessLimit: '{{args.a}}', provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: a failure limit below -1
    object: {base: template, with: {spec: {metrics: [{name: m, failureLimit: '-2', provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-limits, path: 'spec.metrics[0].failureLimit'}]}

  - name: other limits are negative
    object: {base: template, with: {spec: {metrics: [{name: m, inconclusiveLimit: -1, consecutiveErrorLimit: -1, consecutiveSuccessLimit: -1, provider: {web: {url: 'http://web'}}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/metric-limits, path: 'spec.metrics[0].inconclusiveLimit'}
        - {rule: argo/metric-limits, path: 'spec.metrics[0].consecutiveErrorLimit'}
        - {rule: argo/metric-limits, path: 'spec.metrics[0].consecutiveSuccessLimit'}

  - name: the count just reaches the limits
    object: {base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 3, failureLimit: 1, consecutiveSuccessLimit: 2, inconclusiveLimit: 3, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: the count is one below the sum
    object: {base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 2, failureLimit: 1, consecutiveSuccessLimit: 2, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-limits, path: 'spec.metrics[0].count'}]}

  - name: the count is below the inconclusive limit
    object: {base: template, with: {spec: {metrics: [{name: m, count: 1, inconclusiveLimit: 2, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-limits, path: 'spec.metrics[0].count'}]}

  - name: a share is not a number
    object: {base: template, with: {spec: {metrics: [{name: m, failureLimit: 10%, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/metric-limits, path: 'spec.metrics[0].failureLimit'}]}

  - name: one measurement and one tolerated failure
    object: {base: template, with: {spec: {metrics: [{name: m, failureLimit: 1, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/metric-can-fail, path: 'spec.metrics[0].failureLimit'}]}

  - name: an endless metric can always fail
    object: {base: template, with: {spec: {metrics: [{name: m, interval: 1m, failureLimit: 9, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: one measurement needs no interval
    object: {base: template, with: {spec: {metrics: [{name: m, count: 1, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: two measurements do
    object: {base: template, with: {spec: {metrics: [{name: m, count: '2', provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-interval, path: 'spec.metrics[0].interval'}]}

  - name: days are not a unit
    object: {base: template, with: {spec: {metrics: [{name: m, initialDelay: 1d, provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-interval, path: 'spec.metrics[0].initialDelay'}]}

  - name: a wrong type silences only its own rules
    object: {base: template, with: {spec: {metrics: [{name: m, count: true, provider: {}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.metrics[0].count'}
        - {rule: argo/metric-provider, path: 'spec.metrics[0].provider'}

  - name: one plugin
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {plugin: {a/b: {}}}}]}}}
    expect: {allowed: true, findings: []}

  - name: two plugins
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {plugin: {a/b: {}, c/d: {}}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-provider, path: 'spec.metrics[0].provider'}]}

  - name: an empty plugin beside a provider
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {plugin: {}, graphite: {query: up}}}]}}}
    expect: {allowed: true, findings: []}

  - name: a placeholder at the end of a selector
    object: {base: template, with: {spec: {args: [{name: a}], metrics: [{name: m, provider: {datadog: {query: 'up{service:{{ args.a }}}'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: a placeholder right after a brace
    object: {base: template, with: {spec: {args: [{name: a}], metrics: [{name: m, provider: {datadog: {query: 'hunter2{{{args.a}}}'}}}]}}}
    expect: {allowed: false, omits: [hunter2], findings: [{rule: argo/metric-placeholder, path: 'spec.metrics[0].provider.datadog.query'}]}

  - name: an unclosed placeholder in a list
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {web: {url: 'http://web', headers: [{key: k, value: '{{hunter2'}]}}}]}}}
    expect: {allowed: false, omits: [hunter2], findings: [{rule: argo/metric-placeholder, path: 'spec.metrics[0].provider.web.headers[0].value'}]}

  - name: an undeclared argument is named once
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {graphite: {query: '{{args.b}} {{args.b}}'}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/metric-placeholder, path: 'spec.metrics[0].provider.graphite.query'}]}

  - name: Prometheus without a scheme
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {prometheus: {address: 'hunter2:9090', timeout: -1, rangeQuery: {step: '60'}}}}]}}}
    expect:
      allowed: false
      omits: [hunter2]
      findings:
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.prometheus.address'}
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.prometheus.timeout'}
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.prometheus.rangeQuery.step'}

  - name: an address from an argument
    object: {base: template, with: {spec: {args: [{name: a}], metrics: [{name: m, provider: {prometheus: {address: '{{args.a}}', timeout: 0, rangeQuery: {step: 1m}}}}]}}}
    expect: {allowed: true, findings: []}

  - name: OAuth2 without a secret
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {prometheus: {authentication: {oauth2: {tokenUrl: 'https://login', clientId: id}}}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/provider-fields, path: 'spec.metrics[0].provider.prometheus.authentication.oauth2'}]}

  - name: Datadog v2 with a formula
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {datadog: {apiVersion: v2, queries: {a: x, b: z}, formula: a/b, aggregator: sum, requestTimeout: 1s}}}]}}}
    expect: {allowed: true, findings: []}

  - name: Datadog v2 without a formula
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {datadog: {apiVersion: v2, queries: {a: x, b: z}}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.formula'}]}

  - name: Datadog's default version
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {datadog: {queries: {a: x}, aggregator: sum}}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.queries'}
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.aggregator'}

  - name: Datadog with both sorts of query
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {datadog: {apiVersion: v2, query: x, queries: {a: x}}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.queries'}]}

  - name: Datadog with a formula of nothing
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {datadog: {query: x, formula: a, requestTimeout: 0s}}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.formula'}
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.requestTimeout'}

  - name: Datadog without a query
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {datadog: {interval: 1d}}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.query'}
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.datadog.interval'}

  - name: CloudWatch's interval has no unit
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {cloudWatch: {interval: '300'}}}]}}}
    expect: {allowed: false, findings: [{rule: argo/provider-fields, path: 'spec.metrics[0].provider.cloudWatch.interval'}]}

  - name: a POST with a body
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {web: {url: 'https://web', method: POST, jsonBody: {}, jsonPath: '{$.ok}'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: a GET with two bodies
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {web: {url: 'http://web', body: x, jsonBody: {}}}}]}}}
    expect:
      allowed: false
      findings:
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.web.jsonBody'}
        - {rule: argo/provider-fields, path: 'spec.metrics[0].provider.web.method'}

  - name: a JSON path without braces
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {web: {url: 'http://web', jsonPath: $.ok}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/provider-fields, path: 'spec.metrics[0].provider.web.jsonPath'}]}

  - name: a Job's name is cut before its fault
    object: {base: template, with: {spec: {metrics: [{name: aaaaaaaaaaaaaaaaaaaaaaaa_b, provider: {job: {spec: {template: {spec: {restartPolicy: Never}}}}}}]}}}
    expect: {allowed: true, findings: []}

  - name: a Job's name keeps its fault
    object: {base: template, with: {spec: {metrics: [{name: aaaaaaaaaaaaaaaaaaaaaaa_b, provider: {job: {spec: {template: {spec: {restartPolicy: OnFailure}}}}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/metric-job, path: 'spec.metrics[0].name'}]}

  - name: a Job that always restarts
    object: {base: template, with: {spec: {metrics: [{name: m, provider: {job: {spec: {template: {spec: {restartPolicy: Always}}}}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/metric-job, path: 'spec.metrics[0].provider.job.spec.template.spec.restartPolicy'}]}

  - name: a Job ignores its condition
    object: {base: template, with: {spec: {metrics: [{name: m, successCondition: 'exit = 0', provider: {job: {spec: {template: {spec: {restartPolicy: Never}}}}}}]}}}
    expect: {allowed: true, findings: []}

  - name: a condition assigns
    object: {base: template, with: {spec: {metrics: [{name: m, successCondition: result = 'hunter2', provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, omits: [hunter2], findings: [{rule: argo/condition-syntax, path: 'spec.metrics[0].successCondition'}]}

  - name: a condition with a variable is not read
    object: {base: template, with: {spec: {metrics: [{name: m, successCondition: 'let x = result; x > 1', provider: {web: {url: 'http://web'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: a vector is compared with a number
    object: {base: template, with: {spec: {metrics: [{name: m, failureCondition: result > 1, provider: {prometheus: {query: 'up{job="web"}'}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/condition-result, path: 'spec.metrics[0].failureCondition'}]}

  - name: a scalar is compared with a number
    object: {base: template, with: {spec: {metrics: [{name: m, failureCondition: result > 1, provider: {prometheus: {query: 'scalar(up{job="web"})'}}}]}}}
    expect: {allowed: true, findings: []}

  - name: Datadog's number is indexed
    object: {base: template, with: {spec: {metrics: [{name: m, successCondition: 'result[0] < 1', provider: {datadog: {query: x}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/condition-result, path: 'spec.metrics[0].successCondition'}]}

  - name: CloudWatch's series is compared
    object: {base: template, with: {spec: {metrics: [{name: m, successCondition: 'result[0] < 1', provider: {cloudWatch: {}}}]}}}
    expect: {allowed: true, findings: [{rule: argo/condition-result, path: 'spec.metrics[0].successCondition'}]}

  - name: CloudWatch's value is compared
    object: {base: template, with: {spec: {metrics: [{name: m, successCondition: 'result[0].Values[0] < 1', provider: {cloudWatch: {}}}]}}}
    expect: {allowed: true, findings: []}

  # Uses
  - name: a Rollout without analyses
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{setWeight: 5}]}}}}}
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: a template that is reached twice counts once
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}, {templateName: other}]}}]}}}}}
    cluster:
      - {base: template, with: {spec: {templates: [{templateName: other}]}}}
      - {base: other}
    expect: {allowed: true, hostCalls: 2, findings: []}

  - name: a missing template may hold the default
    object: {base: step}
    cluster: [{base: template, with: {spec: {args: [{name: a}], templates: [{templateName: other}]}}}]
    expect: {allowed: true, findings: [{rule: argo/template-exists, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: a missing template can be refused
    settings: {onMissingReference: deny}
    object: {base: step}
    expect: {allowed: false, findings: [{rule: argo/template-exists, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: a cycle of two
    object: {base: background}
    cluster:
      - {base: template, with: {spec: {templates: [{templateName: other}]}}}
      - {base: other, with: {spec: {templates: [{templateName: health}]}}}
    expect: {allowed: false, findings: [{rule: argo/template-cycle, path: 'spec.strategy.canary.analysis.templates'}]}

  - name: a step without templates
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {}}]}}}}}
    expect: {allowed: false, findings: [{rule: argo/analysis-metrics, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: a promotion without templates
    object: {base: rollout, with: {spec: {strategy: {blueGreen: {prePromotionAnalysis: {}}}}}}
    expect: {allowed: true, findings: [{rule: argo/analysis-metrics, path: 'spec.strategy.blueGreen.prePromotionAnalysis.templates'}]}

  - name: a background analysis without templates
    object: {base: rollout, with: {spec: {strategy: {canary: {analysis: {}}}}}}
    expect: {allowed: true, findings: []}

  - name: a template without metrics
    object: {base: step}
    cluster: [{base: template, with: {spec: {metrics: null}}}]
    expect: {allowed: false, findings: [{rule: argo/analysis-metrics, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: a count of 0 never ends
    object: {base: rollout, with: {spec: {strategy: {blueGreen: {postPromotionAnalysis: {templates: [{templateName: health}]}}}}}}
    cluster: [{base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 0}]}}}]
    expect: {allowed: false, findings: [{rule: argo/analysis-ends, path: 'spec.strategy.blueGreen.postPromotionAnalysis.templates'}]}

  - name: a mismatch can be softened
    settings: {onMismatch: warn}
    object: {base: step}
    cluster: [{base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 0}]}}}]
    expect: {allowed: true, findings: [{rule: argo/analysis-ends, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: an update keeps a stored fault
    operation: UPDATE
    oldObject: {base: step}
    object: {base: step, with: {spec: {minReadySeconds: 5}}}
    cluster: [{base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 0}]}}}]
    expect: {allowed: true, hostCalls: 1, findings: [{rule: argo/analysis-ends, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: an update adds a fault
    operation: UPDATE
    oldObject: {base: background}
    object: {base: step}
    cluster: [{base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 0}]}}}]
    expect: {allowed: false, findings: [{rule: argo/analysis-ends, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: scaling is not judged
    operation: UPDATE
    oldObject: {base: step}
    object: {base: step, with: {spec: {replicas: 9}}}
    cluster: [{base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 0}]}}}]
    expect: {allowed: true, hostCalls: 0, findings: []}

  - name: a passed count does not end a step
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}], args: [{name: a, value: '5'}]}}]}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}], metrics: [{name: m, interval: 1m, count: '{{args.a}}', failureLimit: 2}]}}}]
    expect: {allowed: false, findings: [{rule: argo/analysis-ends, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: a default count does
    object: {base: step}
    cluster: [{base: template, with: {spec: {args: [{name: a, value: '5'}], metrics: [{name: m, interval: 1m, count: '{{args.a}}', failureLimit: 2}]}}}]
    expect: {allowed: true, findings: []}

  - name: a passed count is below the limit
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}], args: [{name: a, value: '1'}]}}]}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a, value: '5'}], metrics: [{name: m, interval: 1m, count: '{{args.a}}', failureLimit: 2}]}}}]
    expect: {allowed: false, findings: [{rule: argo/argument-fits, path: 'spec.strategy.canary.steps[0].analysis.args'}]}

  - name: two defaults differ
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}, {templateName: other}]}}]}}}}}
    cluster:
      - {base: template, with: {spec: {args: [{name: a, value: ''}]}}}
      - {base: other, with: {spec: {args: [{name: a, value: hunter2}]}}}
    expect: {allowed: false, omits: [hunter2], findings: [{rule: argo/argument-default, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: another template's default serves a step
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}, {templateName: other}]}}]}}}}}
    cluster:
      - {base: template, with: {spec: {args: [{name: a}]}}}
      - {base: other, with: {spec: {args: [{name: a, value: hunter2}]}}}
    expect: {allowed: true, findings: []}

  - name: but not a background analysis
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {templates: [{templateName: health}, {templateName: other}]}}}}}}
    cluster:
      - {base: template, with: {spec: {args: [{name: a}]}}}
      - {base: other, with: {spec: {args: [{name: a, value: hunter2}]}}}
    expect: {allowed: false, findings: [{rule: argo/argument-passed, path: 'spec.strategy.canary.analysis.args'}]}

  - name: a Secret is a default
    object: {base: step}
    cluster: [{base: template, with: {spec: {args: [{name: a, valueFrom: {secretKeyRef: {name: s, key: k}}}]}}}]
    expect: {allowed: true, findings: []}

  - name: a template's fieldRef is not
    object: {base: step}
    cluster: [{base: template, with: {spec: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}}}]
    expect: {allowed: false, findings: [{rule: argo/argument-passed, path: 'spec.strategy.canary.steps[0].analysis.args'}]}

  - name: a default has two sources
    object: {base: step}
    cluster: [{base: template, with: {spec: {args: [{name: a, value: x, valueFrom: {secretKeyRef: {name: s, key: k}}}]}}}]
    expect: {allowed: false, findings: [{rule: argo/argument-default, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: another template may declare for the background
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {templates: [{templateName: health}, {templateName: other}]}}}}}}
    cluster:
      - {base: template, with: {spec: {metrics: [{name: m, provider: {web: {url: 'http://{{args.a}}'}}}]}}}
      - {base: other, with: {spec: {args: [{name: a, value: hunter2}]}}}
    expect: {allowed: true, findings: []}

  - name: but not for a step
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}, {templateName: other}]}}]}}}}}
    cluster:
      - {base: template, with: {spec: {metrics: [{name: m, provider: {web: {url: 'http://{{args.a}}'}}}]}}}
      - {base: other, with: {spec: {args: [{name: a, value: hunter2}]}}}
    expect: {allowed: false, findings: [{rule: argo/argument-declared, path: 'spec.strategy.canary.steps[0].analysis.templates'}]}

  - name: unreadable arguments leave the other rules
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{analysis: {templates: [{templateName: health}], args: [{name: a, value: 5}]}}]}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}], metrics: [{name: m, interval: 1m}]}}}]
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.strategy.canary.steps[0].analysis.args[0].value'}
        - {rule: argo/analysis-ends, path: 'spec.strategy.canary.steps[0].analysis.templates'}

  - name: a label by its key
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: "metadata.labels['example.com/app']"}}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, findings: []}

  - name: a label after a dot
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: "metadata.labels.app"}}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: false, findings: [{rule: argo/argument-field-path, path: 'spec.strategy.canary.analysis.args[0]'}]}

  - name: a label of the Pods
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: "spec.template.metadata.labels.app"}}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, findings: []}

  - name: a label of the Pods in quotes
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: "spec.template.metadata.labels['app']"}}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: false, findings: [{rule: argo/argument-field-path, path: 'spec.strategy.canary.analysis.args[0]'}]}

  - name: a label that the Pods lack
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: "spec.template.metadata.labels.version"}}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, findings: [{rule: argo/argument-field-path, path: 'spec.strategy.canary.analysis.args[0]'}]}

  - name: an entry of a list
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: "spec.strategy.canary.analysis.templates[0].templateName"}}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, findings: []}

  - name: the status is filled in later
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {fieldRef: {fieldPath: "status.canary.weights.canary.podTemplateHash"}}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, findings: []}

  - name: an unknown hash
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {args: [{name: a, valueFrom: {podTemplateHashValue: latest}}]}}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, findings: [{rule: argo/argument-hash, path: 'spec.strategy.canary.analysis.args[0]'}]}

  - name: a pattern matches part of a name
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {dryRun: [{metricName: heal}], measurementRetention: [{metricName: '.*'}]}}}}}}
    cluster: [{base: template}]
    expect: {allowed: true, findings: []}

  - name: a pattern matches nothing
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {dryRun: [{metricName: latency}]}}}}}}
    cluster: [{base: template}]
    expect: {allowed: false, findings: [{rule: argo/metric-pattern, path: 'spec.strategy.canary.analysis.templates'}]}

  - name: two templates retain everything
    object: {base: background, with: {spec: {strategy: {canary: {analysis: {templates: [{templateName: health}, {templateName: other}]}}}}}}
    cluster:
      - {base: template, with: {spec: {measurementRetention: [{metricName: '.*'}]}}}
      - {base: other, with: {spec: {measurementRetention: [{metricName: '.*'}]}}}
    expect: {allowed: false, findings: [{rule: argo/metric-pattern, path: 'spec.strategy.canary.analysis.templates'}]}

  - name: an experiment may run without end
    object: {base: experiment}
    cluster: [{base: template, with: {spec: {metrics: [{name: m, interval: 1m, count: 0}]}}}]
    expect: {allowed: true, findings: []}

  - name: an experiment passes a hash
    object: {base: experiment, with: {spec: {analyses: [{name: health, templateName: health, args: [{name: a, value: '{{ templates.trial.podTemplateHash }}'}]}]}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, findings: []}

  - name: an experiment has no end to pass
    object: {base: experiment, with: {spec: {analyses: [{name: health, templateName: health, args: [{name: a, value: 'hunter2{{experiment.finishedAt}}'}]}]}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: false, omits: [hunter2], findings: [{rule: argo/experiment-placeholder, path: 'spec.analyses[0].args[0]'}]}

  - name: an experiment drops valueFrom
    object: {base: experiment, with: {spec: {analyses: [{name: health, templateName: health, args: [{name: a, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: false, findings: [{rule: argo/argument-passed, path: 'spec.analyses[0].args'}]}

  - name: an experiment step lacks an argument
    object: {base: rollout, with: {spec: {strategy: {canary: {steps: [{experiment: {analyses: [{name: e, templateName: health}]}}]}}}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: false, findings: [{rule: argo/argument-passed, path: 'spec.strategy.canary.steps[0].experiment.analyses[0].args'}]}

  - name: a Rollout's own Experiment is not judged
    object: {base: experiment, with: {metadata: {ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web, controller: true}]}}}
    cluster: [{base: template, with: {spec: {args: [{name: a}]}}}]
    expect: {allowed: true, hostCalls: 0, findings: []}
