# Alerts on the metrics of `keyway survey --prometheus`. They assume a survey every 15 minutes.
groups:
  - name: keyway
    rules:
      - alert: KafkaTopicIsHarmed
        expr: keyway_findings{severity="error"} > 0
        # A rebalance or a growth can show in one survey, so wait for the next.
        for: 20m
        labels:
          severity: critical
        annotations:
          summary: "Topic {{ $labels.topic }}: {{ $labels.kind }}"
          description: "Records are unread or out of order. Run keyway survey -t {{ $labels.topic }}."
      - alert: KafkaTopicNeedsAttention
        expr: keyway_findings{severity="warning", kind!="not_read"} > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Topic {{ $labels.topic }}: {{ $labels.kind }}"
          description: "Run keyway survey -t {{ $labels.topic }}."
      - alert: KeywaySurveyIsIncomplete
        expr: keyway_findings{severity="warning", kind="not_read"} > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: 'keyway could not check {{ or $labels.topic "part of the cluster" }}'
      # A survey that fails leaves the last file in place.
      - alert: KeywaySurveyIsStale
        expr: time() - keyway_survey_timestamp_seconds > 3600 or absent(keyway_survey_timestamp_seconds)
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: "No keyway survey has ended in the last hour"
