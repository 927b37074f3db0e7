# Both sides of each boundary of a template's annotations. The answers are model-labelled.
policy: knative-revision
bases:
  service:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: shop, namespace: prod}
    spec: {template: {spec: {containers: [{image: 'registry.example.com/prod/shop:1.4.2'}]}}}
cases:
  - name: values at their lower limits need no ConfigMap
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/min-scale: '0'
                autoscaling.knative.dev/activation-scale: '2'
                autoscaling.knative.dev/target: '0.01'
                autoscaling.knative.dev/target-burst-capacity: '0'
                autoscaling.knative.dev/target-utilization-percentage: '1'
                autoscaling.knative.dev/panic-window-percentage: '1'
                autoscaling.knative.dev/panic-threshold-percentage: '110'
                autoscaling.knative.dev/window: '6s'
                autoscaling.knative.dev/scale-down-delay: '0s'
                autoscaling.knative.dev/scale-to-zero-pod-retention-period: '0s'
                autoscaling.knative.dev/metric: 'rps'
                autoscaling.knative.dev/initial-scale: '1'
    expect: {allowed: true, findings: [], hostCalls: 0}

  - name: values just below their limits
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/min-scale: '-1'
                autoscaling.knative.dev/activation-scale: '1'
                autoscaling.knative.dev/target: '0.009'
                autoscaling.knative.dev/target-burst-capacity: '-0.5'
                autoscaling.knative.dev/target-utilization-percentage: '0.9'
                autoscaling.knative.dev/panic-window-percentage: '0.9'
                autoscaling.knative.dev/panic-threshold-percentage: '109.9'
                autoscaling.knative.dev/window: '5s'
                autoscaling.knative.dev/scale-down-delay: '-1s'
                autoscaling.knative.dev/scale-to-zero-pod-retention-period: '-1ns'
    expect:
      allowed: false
      findings:
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/min-scale]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/activation-scale]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/target]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/target-burst-capacity]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/target-utilization-percentage]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/panic-window-percentage]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/panic-threshold-percentage]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/window]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/scale-down-delay]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/scale-to-zero-pod-retention-period]'}

  - name: values at their upper limits
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/min-scale: '2147483647'
                autoscaling.knative.dev/target-utilization-percentage: '100'
                autoscaling.knative.dev/panic-window-percentage: '100'
                autoscaling.knative.dev/panic-threshold-percentage: '1000'
                autoscaling.knative.dev/window: '1h'
                autoscaling.knative.dev/scale-down-delay: '1h'
                autoscaling.knative.dev/scale-to-zero-pod-retention-period: '1h'
    expect: {allowed: true, findings: []}

  - name: values just above their limits
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/min-scale: '2147483648'
                autoscaling.knative.dev/target-utilization-percentage: '100.1'
                autoscaling.knative.dev/panic-window-percentage: '100.1'
                autoscaling.knative.dev/panic-threshold-percentage: '1000.1'
                autoscaling.knative.dev/window: '1h1s'
                autoscaling.knative.dev/scale-down-delay: '1h1s'
                autoscaling.knative.dev/scale-to-zero-pod-retention-period: '1h1ns'
    expect:
      allowed: false
      findings:
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/min-scale]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/target-utilization-percentage]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/panic-window-percentage]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/panic-threshold-percentage]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/window]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/scale-down-delay]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/scale-to-zero-pod-retention-period]'}

  - name: only the retention period may have a fraction of a second
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/window: '6.5s'
                autoscaling.knative.dev/scale-down-delay: '6.5s'
                autoscaling.knative.dev/scale-to-zero-pod-retention-period: '6.5s'
    expect:
      allowed: false
      findings:
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/window]'}
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/scale-down-delay]'}

  - name: the older spelling is read only if the dashed one is absent
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/min-scale: '1'
                autoscaling.knative.dev/minScale: 'x'
                autoscaling.knative.dev/maxScale: 'x'
    expect:
      allowed: false
      findings:
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/maxScale]'}

  - name: equal bounds
    settings: {configAutoscaler: {max-scale-limit: '3'}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/min-scale: '3'
                autoscaling.knative.dev/activation-scale: '3'
                autoscaling.knative.dev/max-scale: '3'
    expect: {allowed: true, findings: []}

  - name: crossed bounds
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/min-scale: '4'
                autoscaling.knative.dev/max-scale: '3'
                autoscaling.knative.dev/activation-scale: '4'
    expect:
      allowed: false
      findings:
        - {rule: knative/scale-bounds, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/max-scale]'}
        - {rule: knative/scale-bounds, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/activation-scale]'}

  - name: no bound is above any limit
    settings: {configAutoscaler: {max-scale-limit: '3'}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/max-scale: '0'
                autoscaling.knative.dev/initial-scale: '0'
    expect:
      allowed: false
      findings:
        - {rule: knative/scale-limit, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/max-scale]'}
        - {rule: knative/scale-limit, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/initial-scale]'}

  - name: the cluster may allow an initial scale of 0
    settings: {configAutoscaler: {allow-zero-initial-scale: 'true'}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/initial-scale: '0'
    expect: {allowed: true, findings: []}

  - name: without the ConfigMap a fault that depends on it warns
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/metric: 'cpu'
    expect:
      allowed: true
      findings:
        - {rule: knative/scaling-metric, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/metric]'}

  - name: the default class decides the metric
    settings: {configAutoscaler: {pod-autoscaler-class: hpa.autoscaling.knative.dev}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/metric: 'cpu'
    expect: {allowed: true, findings: []}

  - name: a named class decides the metric without the ConfigMap
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: 'hpa.autoscaling.knative.dev'
                autoscaling.knative.dev/metric: ''
    expect:
      allowed: false
      findings:
        - {rule: knative/scaling-metric, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/metric]'}

  - name: an unknown class in Knative's domain
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: 'keda.autoscaling.knative.dev'
    expect:
      allowed: false
      findings:
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/class]'}

  - name: another class has its own keys and values
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: 'keda.example.com'
                autoscaling.knative.dev/metric: 'lag'
                autoscaling.knative.dev/metric-aggregation-algorithm: 'own'
                autoscaling.knative.dev/trigger: 'kafka'
    expect: {allowed: true, findings: []}

  - name: the KPA has two algorithms
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: 'kpa.autoscaling.knative.dev'
                autoscaling.knative.dev/metric-aggregation-algorithm: 'own'
    expect:
      allowed: false
      findings:
        - {rule: knative/scaling-value, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/metric-aggregation-algorithm]'}

  - name: a spelling that never existed, and a wrong prefix
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/activationScale: '2'
                serving.knative.dev/minScale: '1'
    expect:
      allowed: true
      findings:
        - {rule: knative/ignored-scaling-key, path: 'spec.template.metadata.annotations[autoscaling.knative.dev/activationScale]'}
        - {rule: knative/ignored-scaling-key, path: 'spec.template.metadata.annotations[serving.knative.dev/minScale]'}

  - name: a key among the labels
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              labels:
                autoscaling.knative.dev/min-scale: '1'
    expect:
      allowed: true
      findings:
        - {rule: knative/ignored-scaling-key, path: 'spec.template.metadata.labels[autoscaling.knative.dev/min-scale]'}

  - name: sound annotations for the Deployment and the network
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                serving.knative.dev/progress-deadline: ''
                queue.sidecar.serving.knative.dev/memory-resource-limit: '200Mi'
                queue.sidecar.serving.knative.dev/resource-percentage: '0.1'
                networking.knative.dev/ingress-class: 'any'
    expect: {allowed: true, findings: []}

  - name: bad annotations for the Deployment
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                serving.knative.dev/progress-deadline: '1.5s'
                queue.sidecar.serving.knative.dev/memory-resource-limit: '200MB'
                queue.sidecar.serving.knative.dev/resourcePercentage: '0.09'
    expect:
      allowed: false
      findings:
        - {rule: knative/deployment-annotation, path: 'spec.template.metadata.annotations[serving.knative.dev/progress-deadline]'}
        - {rule: knative/deployment-annotation, path: 'spec.template.metadata.annotations[queue.sidecar.serving.knative.dev/memory-resource-limit]'}
        - {rule: knative/deployment-annotation, path: 'spec.template.metadata.annotations[queue.sidecar.serving.knative.dev/resourcePercentage]'}

  - name: visibility is no annotation
    settings: {configAutoscaler: {}}
    object:
      base: service
      with:
        spec:
          template:
            metadata:
              annotations:
                networking.knative.dev/visibility: 'cluster-local'
    expect:
      allowed: false
      findings:
        - {rule: knative/networking-annotation, path: 'spec.template.metadata.annotations[networking.knative.dev/visibility]'}
