# Alert rules for Prometheus. Name this file under `rule_files`.
groups:
  - name: flowgauge
    rules:
      # By the time of the end, since `increase` would miss a workflow's first run.
      - alert: FlowgaugeRunFailed
        expr: time() - max_over_time(flowgauge_run_ended_timestamp_seconds{state=~"failed|interrupted"}[15m]) < 900
        labels: { severity: critical }
        annotations:
          summary: "A run of {{ $labels.workflow }} ended as {{ $labels.state }} {{ $value | humanizeDuration }} ago."

      - alert: FlowgaugeWorkerFailed
        expr: increase(flowgauge_operator_failures_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "A worker of {{ $labels.operator }} in {{ $labels.workflow }} has failed."

      - alert: FlowgaugeStuck
        expr: flowgauge_run_verdict{kind=~"deadlock|stalled"} == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.workflow }} is stuck ({{ $labels.kind }}){{ with $labels.operator }} at {{ . }}{{ end }}."

      # The lowest recent value is above the highest earlier one, and stays so for longer than one burst
      # could keep it there. A bounded queue is left out, since it pushes back when it is full.
      - alert: FlowgaugeBacklogGrowing
        expr: >-
          min_over_time(flowgauge_link_credit_queued[2m]) > max_over_time(flowgauge_link_credit_queued[2m] offset 3m)
          unless flowgauge_link_credit_maximum
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The queue from {{ $labels.source }} to {{ $labels.target }} in {{ $labels.workflow }} keeps growing, and has no limit."

      - alert: FlowgaugeWorkersPilingUp
        expr: min_over_time(flowgauge_operator_workers[2m]) > max_over_time(flowgauge_operator_workers[2m] offset 3m)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.operator }} in {{ $labels.workflow }} keeps starting more workers than end."

      # Only messages that their sender gave up on. `flowgauge_link_refused_total` also counts retries that got through.
      - alert: FlowgaugeSendsRefused
        expr: rate(flowgauge_link_dropped_total[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.source }} in {{ $labels.workflow }} drops {{ $value | humanize }} messages a second, because its channel to {{ $labels.target }} is full."
