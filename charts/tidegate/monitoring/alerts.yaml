# A series starts with its first event, where `increase` sees no rise. So the first two alerts also
# fire on a series that is new.
groups:
  - name: tidegate
    rules:
      - alert: TidegateWouldHaveRejected
        expr: |
          sum by (policy_name) (
            increase(kubewarden_policy_evaluations_total{policy_name=~"clusterwide-tidegate-.+", request_origin="validate", policy_mode="monitor", accepted="false", error_code!="500"}[1h]) > 0
            or kubewarden_policy_evaluations_total{policy_name=~"clusterwide-tidegate-.+", request_origin="validate", policy_mode="monitor", accepted="false", error_code!="500"}
            unless kubewarden_policy_evaluations_total{policy_name=~"clusterwide-tidegate-.+", request_origin="validate", policy_mode="monitor", accepted="false", error_code!="500"} offset 1h
          )
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.policy_name }} would have rejected a request in protect mode."
          description: The policy server's log has the object and the fault. Repair it before you protect.
      - alert: TidegateEvaluationsFail
        expr: |
          sum by (policy_name) (
            increase(kubewarden_policy_evaluations_total{policy_name=~"clusterwide-tidegate-.+", error_code="500"}[15m]) > 0
            or kubewarden_policy_evaluations_total{policy_name=~"clusterwide-tidegate-.+", error_code="500"}
            unless kubewarden_policy_evaluations_total{policy_name=~"clusterwide-tidegate-.+", error_code="500"} offset 15m
          )
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.policy_name }} could not judge a request."
          description: A lookup failed or took too long. `tidegate doctor` finds a missing grant.
      - alert: TidegateIsSlow
        expr: |
          histogram_quantile(0.99, sum by (policy_name, le) (
            rate(kubewarden_policy_evaluation_latency_milliseconds_bucket{policy_name=~"clusterwide-tidegate-.+", request_origin="validate"}[10m])
          )) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.policy_name }} takes over a second for one request in a hundred."
          description: Its lookups wait for the API server. See whether that is overloaded.
