policy: knative-revision
bases:
  service:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec: {template: {spec: {containers: [{image: web}]}}}
  configuration: {base: service, with: {kind: Configuration}}
  named:
    base: service
    with: {spec: {template: {metadata: {name: web-blue}, spec: {containers: [{image: web, resources: {limits: {cpu: 500m}}}]}}}}
  placed: {base: service, with: {spec: {template: {spec: {nodeSelector: {pool: web}, hostPID: true}}}}}
  defaults: {apiVersion: v1, kind: ConfigMap, metadata: {name: config-defaults, namespace: knative-serving}}
cases:
  - name: a plain template needs no lookup
    object: {base: service}
    expect: {allowed: true, findings: [], hostCalls: 0}

  - name: a Service without a template has no container
    object: {base: service, with: {spec: null}}
    expect:
      allowed: false
      findings:
        - {rule: pod/containers, path: 'spec.template.spec.containers'}

  - name: port 0 is free
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 0, name: http1, protocol: TCP}]
    expect: {allowed: true, findings: []}

  - name: port 1 is free
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 1, name: http1, protocol: TCP}]
    expect: {allowed: true, findings: []}

  - name: port 65535 is free
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 65535, name: http1, protocol: TCP}]
    expect: {allowed: true, findings: []}

  - name: port 8009 is free
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 8009, name: http1, protocol: TCP}]
    expect: {allowed: true, findings: []}

  - name: port -1 is refused
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: -1}]
    expect:
      allowed: false
      findings:
        - {rule: knative/port, path: 'spec.template.spec.containers[0].ports[0].containerPort'}

  - name: port 65536 is refused
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 65536}]
    expect:
      allowed: false
      findings:
        - {rule: knative/port, path: 'spec.template.spec.containers[0].ports[0].containerPort'}

  - name: port 8008 is refused
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 8008}]
    expect:
      allowed: false
      findings:
        - {rule: knative/port, path: 'spec.template.spec.containers[0].ports[0].containerPort'}

  - name: port 9091 is refused
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 9091}]
    expect:
      allowed: false
      findings:
        - {rule: knative/port, path: 'spec.template.spec.containers[0].ports[0].containerPort'}

  - name: UDP is not served
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 53, protocol: UDP}]
    expect:
      allowed: false
      findings:
        - {rule: knative/port, path: 'spec.template.spec.containers[0].ports[0].protocol'}

  - name: a second port has one fault, whatever it holds
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{containerPort: 80}, {containerPort: 9090, name: metrics}]
    expect:
      allowed: false
      findings:
        - {rule: knative/port-count, path: 'spec.template.spec.containers[0].ports[1]'}

  - name: two containers need a port
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers: [{image: web}, {image: proxy}]
    expect:
      allowed: false
      findings:
        - {rule: knative/port-count, path: 'spec.template.spec.containers'}

  - name: a sidecar may set PORT, but not K_SERVICE or the name queue-proxy
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - {image: proxy, name: queue-proxy, env: [{name: PORT, value: '1'}, {name: K_SERVICE}]}
              - {image: web, ports: [{containerPort: 80}]}
    expect:
      allowed: false
      findings:
        - {rule: knative/reserved-name, path: 'spec.template.spec.containers[0].name'}
        - {rule: knative/reserved-name, path: 'spec.template.spec.containers[0].env[1].name'}

  - name: container names are DNS labels, and differ
    settings: {configFeatures: {kubernetes.podspec-init-containers: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers: [{image: web, name: app}]
              initContainers: [{image: setup, name: app}, {image: setup, name: Setup}, {image: setup}]
    expect:
      allowed: false
      findings:
        - {rule: pod/containers, path: 'spec.template.spec.initContainers[0].name'}
        - {rule: pod/containers, path: 'spec.template.spec.initContainers[1].name'}

  - name: an image is not a URL, and its password is not shown
    settings: {configFeatures: {kubernetes.podspec-init-containers: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers: [{image: 'https://example.com/web'}]
              initContainers: [{image: 'me:hunter2@example.com/setup'}]
    expect:
      allowed: false
      omits: [hunter2]
      findings:
        - {rule: knative/image, path: 'spec.template.spec.containers[0].image'}
        - {rule: knative/image, path: 'spec.template.spec.initContainers[0].image'}

  - name: white space around an image is one fault
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers: [{image: 'web ', imagePullPolicy: always}]
    expect:
      allowed: false
      findings:
        - {rule: pod/image, path: 'spec.template.spec.containers[0].image'}
        - {rule: pod/image, path: 'spec.template.spec.containers[0].imagePullPolicy'}

  - name: a port with no name is called http in a probe
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                readinessProbe: {httpGet: {port: http}}
                livenessProbe: {tcpSocket: {}}
                startupProbe: {tcpSocket: {port: 8080}}
    expect: {allowed: true, findings: []}

  - name: a named port is not called http, and a quoted number is a name
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{name: h2c}]
                readinessProbe: {httpGet: {port: http}}
                livenessProbe: {tcpSocket: {port: '8080'}}
    expect:
      allowed: false
      findings:
        - {rule: knative/probe-port, path: 'spec.template.spec.containers[0].readinessProbe.httpGet.port'}
        - {rule: knative/probe-port, path: 'spec.template.spec.containers[0].livenessProbe.tcpSocket.port'}

  - name: the probes that Knative does not rewrite need a port
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                readinessProbe: {grpc: {}}
                livenessProbe: {grpc: {}}
                startupProbe: {httpGet: {path: /}}
    expect:
      allowed: false
      findings:
        - {rule: knative/probe-port, path: 'spec.template.spec.containers[0].livenessProbe.grpc.port'}
        - {rule: knative/probe-port, path: 'spec.template.spec.containers[0].startupProbe.httpGet.port'}

  - name: a startup probe cannot resolve the name of the port
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                ports: [{name: http1}]
                startupProbe: {httpGet: {port: http1}}
    expect:
      allowed: true
      findings:
        - {rule: knative/probe-port, path: 'spec.template.spec.containers[0].startupProbe.httpGet.port'}

  - name: a sidecar's probe needs a port
    settings: {configFeatures: {multi-container-probing: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - {image: proxy, readinessProbe: {httpGet: {path: /}}}
              - {image: web, ports: [{containerPort: 80}]}
    expect:
      allowed: false
      findings:
        - {rule: knative/probe-port, path: 'spec.template.spec.containers[0].readinessProbe.httpGet.port'}

  - name: a sidecar's probe needs a handler and a flag
    settings: {configFeatures: {}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - {image: proxy, readinessProbe: {periodSeconds: 1}}
              - {image: web, ports: [{containerPort: 80}]}
    expect:
      allowed: false
      findings:
        - {rule: pod/handler, path: 'spec.template.spec.containers[0].readinessProbe'}
        - {rule: knative/feature-flag, path: 'spec.template.spec.containers[0].readinessProbe'}

  - name: a readiness probe with a period of 0
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                readinessProbe: {periodSeconds: 0, failureThreshold: 1, timeoutSeconds: 0, successThreshold: 2}
    expect:
      allowed: false
      findings:
        - {rule: knative/readiness-period, path: 'spec.template.spec.containers[0].readinessProbe.failureThreshold'}

  - name: the kubelet's probes follow Kubernetes' rules
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                livenessProbe: {httpGet: {scheme: https, httpHeaders: [{name: a b}]}, successThreshold: 2}
                startupProbe: {exec: {}, periodSeconds: -1}
    expect:
      allowed: false
      findings:
        - {rule: pod/handler, path: 'spec.template.spec.containers[0].livenessProbe.httpGet.scheme'}
        - {rule: pod/handler, path: 'spec.template.spec.containers[0].livenessProbe.httpGet.httpHeaders[0].name'}
        - {rule: pod/probe-timing, path: 'spec.template.spec.containers[0].livenessProbe.successThreshold'}
        - {rule: pod/handler, path: 'spec.template.spec.containers[0].startupProbe.exec.command'}
        - {rule: pod/probe-timing, path: 'spec.template.spec.containers[0].startupProbe.periodSeconds'}

  - name: mount paths are compared once cleaned
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                volumeMounts:
                - {name: data, mountPath: /data}
                - {name: data, mountPath: /data}
                - {name: data, mountPath: /x/../data/}
                - {name: data, mountPath: /dev/./log}
                - {name: data, mountPath: /dev/shm}
                - {name: data, mountPath: data}
              volumes: [{name: data, emptyDir: {medium: Memory}}]
    expect:
      allowed: false
      findings:
        - {rule: pod/mount, path: 'spec.template.spec.containers[0].volumeMounts[1].mountPath'}
        - {rule: knative/mount, path: 'spec.template.spec.containers[0].volumeMounts[2].mountPath'}
        - {rule: knative/mount, path: 'spec.template.spec.containers[0].volumeMounts[3].mountPath'}
        - {rule: knative/mount, path: 'spec.template.spec.containers[0].volumeMounts[5].mountPath'}

  - name: a source that the CRD prunes does not count
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]
              volumes: [{name: a, nfs: {}}, {name: b, nfs: {}, secret: {secretName: b}}]
    expect:
      allowed: false
      findings:
        - {rule: knative/volume, path: 'spec.template.spec.volumes[0]'}

  - name: the sources of volumes are complete
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                volumeMounts: [{name: a, mountPath: /a, subPath: ../a}, {name: b, mountPath: /b}, {name: c, mountPath: /c, subPath: a..b}]
              volumes:
              - {name: a, secret: {defaultMode: 512, items: [{key: a, path: /a, mode: 511}]}}
              - {name: b, emptyDir: {medium: HugePages, sizeLimit: 1GB}}
              - {name: c, projected: {sources: [{}]}}
    expect:
      allowed: false
      findings:
        - {rule: pod/mount, path: 'spec.template.spec.containers[0].volumeMounts[0].subPath'}
        - {rule: pod/volume-source, path: 'spec.template.spec.volumes[0].secret.secretName'}
        - {rule: pod/volume-files, path: 'spec.template.spec.volumes[0].secret.defaultMode'}
        - {rule: pod/volume-files, path: 'spec.template.spec.volumes[0].secret.items[0].path'}
        - {rule: pod/quantity, path: 'spec.template.spec.volumes[1].emptyDir.sizeLimit'}
        - {rule: knative/volume, path: 'spec.template.spec.volumes[1].emptyDir.medium'}
        - {rule: knative/volume, path: 'spec.template.spec.volumes[2].projected.sources[0]'}

  - name: a read-only claim needs a read-only mount
    settings: {configFeatures: {kubernetes.podspec-persistent-volume-claim: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                volumeMounts: [{name: data, mountPath: /data}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}]
    expect:
      allowed: false
      findings:
        - {rule: knative/mount, path: 'spec.template.spec.containers[0].volumeMounts[0].readOnly'}

  - name: a writable claim needs a second flag
    settings: {configFeatures: {kubernetes.podspec-persistent-volume-claim: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                volumeMounts: [{name: data, mountPath: /data}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: false}}]
    expect:
      allowed: false
      mentions: [persistent-volume-write]
      findings:
        - {rule: knative/feature-flag, path: 'spec.template.spec.volumes[0].persistentVolumeClaim'}

  - name: an init container's mounts are not made read-only for it
    settings: {configFeatures: {kubernetes.podspec-init-containers: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              initContainers:
              - image: setup
                volumeMounts: [{name: keys, mountPath: /keys}, {name: work, mountPath: /work}]
                restartPolicy: Always
                startupProbe: {}
                tty: false
              volumes: [{name: keys, secret: {secretName: keys}}, {name: work, emptyDir: {}}]
    expect:
      allowed: false
      findings:
        - {rule: knative/mount, path: 'spec.template.spec.initContainers[0].volumeMounts[0].readOnly'}
        - {rule: knative/unsupported-field, path: 'spec.template.spec.initContainers[0].restartPolicy'}
        - {rule: knative/unsupported-field, path: 'spec.template.spec.initContainers[0].startupProbe'}

  - name: allowed is not enough for init containers
    settings: {configFeatures: {kubernetes.podspec-init-containers: allowed}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              initContainers: [{image: setup}]
    expect:
      allowed: false
      findings:
        - {rule: knative/feature-flag, path: 'spec.template.spec.initContainers'}

  - name: no flag allows these
    settings: {configFeatures: {kubernetes.podspec-securitycontext: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                securityContext: {privileged: true}
              automountServiceAccountToken: true
              serviceAccountName: Web
              securityContext: {fsGroup: 1, fsGroupChangePolicy: Always, sysctls: []}
    expect:
      allowed: false
      findings:
        - {rule: knative/unsupported-field, path: 'spec.template.spec.containers[0].securityContext.privileged'}
        - {rule: knative/unsupported-field, path: 'spec.template.spec.automountServiceAccountToken'}
        - {rule: pod/service-account, path: 'spec.template.spec.serviceAccountName'}
        - {rule: knative/unsupported-field, path: 'spec.template.spec.securityContext.fsGroupChangePolicy'}

  - name: a container's field in the Pod's security context is dropped
    settings: {configFeatures: {kubernetes.podspec-securitycontext: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              securityContext: {readOnlyRootFilesystem: true}
    expect:
      allowed: true
      findings:
        - {rule: knative/unsupported-field, path: 'spec.template.spec.securityContext.readOnlyRootFilesystem'}

  - name: zero values need no flag
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                securityContext: {privileged: false, capabilities: {add: []}}
              hostNetwork: false
              dnsPolicy: ''
              tolerations: []
              nodeSelector: {}
              initContainers: []
              timeoutSeconds: 0
    expect: {allowed: true, findings: [], hostCalls: 0}

  - name: the zero value of a pointer needs its flag
    settings: {configFeatures: {}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              securityContext: {}
              shareProcessNamespace: false
    expect:
      allowed: false
      findings:
        - {rule: knative/feature-flag, path: 'spec.template.spec.securityContext'}
        - {rule: knative/feature-flag, path: 'spec.template.spec.shareProcessNamespace'}

  - name: secure defaults allow what they write
    settings: {configFeatures: {secure-pod-defaults: AllowRootBounded}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}
              securityContext: {seccompProfile: {type: RuntimeDefault}}
    expect: {allowed: true, findings: []}

  - name: secure defaults allow no more
    settings: {configFeatures: {secure-pod-defaults: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                securityContext: {capabilities: {add: [NET_BIND_SERVICE, NET_RAW]}}
              securityContext: {runAsNonRoot: true}
    expect:
      allowed: false
      findings:
        - {rule: knative/feature-flag, path: 'spec.template.spec.securityContext'}
        - {rule: knative/feature-flag, path: 'spec.template.spec.containers[0].securityContext.capabilities.add'}

  - name: flags that are not found are asked for once
    object: {base: placed}
    expect:
      allowed: true
      hostCalls: 1
      findings:
        - {rule: knative/feature-flag, path: 'spec.template.spec.hostPID'}
        - {rule: knative/feature-flag, path: 'spec.template.spec.nodeSelector'}

  - name: onMissingReference may reject by the defaults
    settings: {onMissingReference: deny}
    object: {base: placed}
    expect:
      allowed: false
      findings:
        - {rule: knative/feature-flag, path: 'spec.template.spec.hostPID'}
        - {rule: knative/feature-flag, path: 'spec.template.spec.nodeSelector'}

  - name: a failed lookup is reported once
    unreachable: true
    object: {base: placed}
    expect:
      allowed: false
      code: 500
      findings:
        - {rule: common/lookup-failed, path: 'metadata.name'}

  - name: the default limits
    object:
      base: service
      with:
        spec:
          template:
            spec:
              timeoutSeconds: 600
              containerConcurrency: 1000
    expect: {allowed: true, findings: [], hostCalls: 1}

  - name: one above the default limits
    object:
      base: service
      with:
        spec:
          template:
            spec:
              timeoutSeconds: 601
              containerConcurrency: 1001
    expect:
      allowed: true
      findings:
        - {rule: knative/timeout, path: 'spec.template.spec.timeoutSeconds'}
        - {rule: knative/concurrency, path: 'spec.template.spec.containerConcurrency'}

  - name: negative limits need no lookup
    object:
      base: service
      with:
        spec:
          template:
            spec:
              timeoutSeconds: -1
              containerConcurrency: -1
    expect:
      allowed: false
      hostCalls: 0
      findings:
        - {rule: knative/timeout, path: 'spec.template.spec.timeoutSeconds'}
        - {rule: knative/concurrency, path: 'spec.template.spec.containerConcurrency'}

  - name: a cluster may forbid unlimited concurrency
    cluster: [{base: defaults, with: {data: {allow-container-concurrency-zero: 'false', max-revision-timeout-seconds: '900'}}}]
    object:
      base: service
      with:
        spec:
          template:
            spec:
              timeoutSeconds: 900
              containerConcurrency: 0
    expect:
      allowed: false
      findings:
        - {rule: knative/concurrency, path: 'spec.template.spec.containerConcurrency'}

  - name: limits that cannot be read are not guessed
    cluster: [{base: defaults, with: {data: {max-revision-timeout-seconds: 15m}}}]
    object:
      base: service
      with:
        spec:
          template:
            spec:
              timeoutSeconds: 900
    expect:
      allowed: true
      findings:
        - {rule: knative/unreadable-config, path: 'metadata.name'}

  - name: requests and limits compare by value
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                resources: {requests: {cpu: 0.5, memory: 1Mi, example.com/gpu: 1}, limits: {cpu: 500m, memory: 1048576, example.com/gpu: 1}}
    expect: {allowed: true, findings: []}

  - name: faults in resources
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                resources: {requests: {cpu: -1, example.com/gpu: 1}, limits: {memory: 512m, gpu: 1, example.com/tpu: 0.5}}
    expect:
      allowed: false
      findings:
        - {rule: pod/quantity, path: 'spec.template.spec.containers[0].resources.requests[cpu]'}
        - {rule: pod/request, path: 'spec.template.spec.containers[0].resources.requests[example.com/gpu]'}
        - {rule: pod/quantity, path: 'spec.template.spec.containers[0].resources.limits[memory]'}
        - {rule: pod/resource-name, path: 'spec.template.spec.containers[0].resources.limits[gpu]'}
        - {rule: pod/quantity, path: 'spec.template.spec.containers[0].resources.limits[example.com/tpu]'}

  - name: faults in the environment show no value
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                env:
                - {name: A=hunter2}
                - {name: B, value: hunter2, valueFrom: {secretKeyRef: {key: b}}}
                - {name: C, valueFrom: {}}
                envFrom: [{}]
    expect:
      allowed: false
      omits: [hunter2]
      findings:
        - {rule: pod/env-name, path: 'spec.template.spec.containers[0].env[0].name'}
        - {rule: pod/env-source, path: 'spec.template.spec.containers[0].env[1].valueFrom'}
        - {rule: pod/env-source, path: 'spec.template.spec.containers[0].env[1].valueFrom.secretKeyRef.name'}
        - {rule: pod/env-source, path: 'spec.template.spec.containers[0].env[2].valueFrom'}
        - {rule: pod/env-source, path: 'spec.template.spec.containers[0].envFrom[0]'}

  - name: a variable reads only some fields of its Pod
    settings: {configFeatures: {kubernetes.podspec-fieldref: allowed}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                env:
                - {name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
                - {name: B, valueFrom: {fieldRef: {fieldPath: metadata.labels.app}}}
                - {name: C, valueFrom: {resourceFieldRef: {resource: cpu}}}
    expect:
      allowed: false
      findings:
        - {rule: pod/env-source, path: 'spec.template.spec.containers[0].env[1].valueFrom.fieldRef.fieldPath'}
        - {rule: pod/env-source, path: 'spec.template.spec.containers[0].env[2].valueFrom.resourceFieldRef.resource'}

  - name: tolerations
    settings: {configFeatures: {kubernetes.podspec-tolerations: enabled}}
    object:
      base: service
      with:
        spec:
          template:
            spec:
              tolerations:
              - {operator: Exists}
              - {key: a, operator: Exists, value: b}
              - {value: b}
              - {key: a, effect: NoSchedule, tolerationSeconds: 1}
              - {key: a, effect: NoExecute, tolerationSeconds: 1}
    expect:
      allowed: false
      findings:
        - {rule: pod/placement, path: 'spec.template.spec.tolerations[1].operator'}
        - {rule: pod/placement, path: 'spec.template.spec.tolerations[2].operator'}
        - {rule: pod/placement, path: 'spec.template.spec.tolerations[3].effect'}

  - name: a wrong type silences only its own field
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                env: [{name: A, value: 1}]
                volumeMounts: none
                ports: [{name: http}]
              volumes: [{name: data, secret: {secretName: data}}]
              timeoutSeconds: '5'
              containerConcurrency: -1
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.template.spec.containers[0].env[0].value'}
        - {rule: common/wrong-type, path: 'spec.template.spec.containers[0].volumeMounts'}
        - {rule: knative/port, path: 'spec.template.spec.containers[0].ports[0].name'}
        - {rule: common/wrong-type, path: 'spec.template.spec.timeoutSeconds'}
        - {rule: knative/concurrency, path: 'spec.template.spec.containerConcurrency'}

  - name: a volume that cannot be read is not missing
    object:
      base: service
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                volumeMounts: [{name: data, mountPath: /data}]
              volumes: [{name: data, secret: data}]
    expect:
      allowed: false
      findings:
        - {rule: common/wrong-type, path: 'spec.template.spec.volumes[0].secret'}

  - name: the longest revision name
    object: {base: service, with: {spec: {template: {metadata: {name: web-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}}}}
    expect: {allowed: true, findings: []}

  - name: one character longer
    object: {base: service, with: {spec: {template: {metadata: {name: web-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/revision-name, path: 'spec.template.metadata.name'}

  - name: the prefix ends in a dash
    object: {base: service, with: {spec: {template: {metadata: {name: website}}}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/revision-name, path: 'spec.template.metadata.name'}

  - name: a generated name cannot be a prefix
    object: {base: service, with: {metadata: {name: null, generateName: web-}, spec: {template: {metadata: {name: web-blue}}}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/revision-name, path: 'spec.template.metadata.name'}

  - name: a label that no Pod can have
    object: {base: service, with: {spec: {template: {metadata: {labels: {version: 1+2}}}}}}
    expect:
      allowed: false
      findings:
        - {rule: pod/metadata, path: 'spec.template.metadata.labels[version]'}

  - name: visibility only on the template
    object: {base: service, with: {spec: {template: {metadata: {labels: {networking.knative.dev/visibility: cluster-local}}}}}}
    expect:
      allowed: true
      findings:
        - {rule: knative/template-visibility, path: 'spec.template.metadata.labels[networking.knative.dev/visibility]'}

  - name: visibility on the Service too
    object: {base: service, with: {metadata: {labels: {networking.knative.dev/visibility: cluster-local}}, spec: {template: {metadata: {labels: {networking.knative.dev/visibility: cluster-local}}}}}}
    expect: {allowed: true, findings: []}

  - name: a named template may be respelled
    operation: UPDATE
    oldObject: {base: named}
    object:
      base: named
      with:
        spec:
          template:
            spec:
              containers:
              - image: web
                resources: {limits: {cpu: 0.5}, requests: {}}
                env: []
                workingDir: ''
    expect: {allowed: true, findings: []}

  - name: an empty label changes a named template
    operation: UPDATE
    oldObject: {base: named}
    object: {base: named, with: {spec: {template: {metadata: {labels: {a: ''}}}}}}
    expect:
      allowed: false
      mentions: [spec.template.metadata.labels]
      findings:
        - {rule: knative/revision-name-reused, path: 'spec.template.metadata.name'}

  - name: a new name allows a change
    operation: UPDATE
    oldObject: {base: named}
    object: {base: named, with: {spec: {template: {metadata: {name: web-green, labels: {a: b}}}}}}
    expect: {allowed: true, findings: []}

  - name: an unchanged template is not judged again
    operation: UPDATE
    oldObject: {base: placed}
    object: {base: placed, with: {spec: {traffic: [{percent: 100}]}}}
    expect: {allowed: true, findings: [], hostCalls: 0}

  - name: a Configuration's own metadata is judged
    object: {base: configuration, with: {metadata: {name: 1web, annotations: {autoscaling.knative.dev/min-scale: '1'}}}}
    expect:
      allowed: false
      findings:
        - {rule: knative/name, path: 'metadata.name'}
        - {rule: knative/autoscaling-annotation, path: 'metadata.annotations[autoscaling.knative.dev/min-scale]'}

  - name: a Service's own metadata is left to knative-route
    object: {base: service, with: {metadata: {name: 1web, annotations: {autoscaling.knative.dev/min-scale: '1'}}}}
    expect: {allowed: true, findings: []}

  - name: a Service's Configuration is not judged twice
    object: {base: configuration, with: {spec: null, metadata: {ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Service, name: web, controller: true}]}}}
    expect: {allowed: true, findings: []}
