{{- define "wait.pod" -}}
metadata:
  labels: {app: {{ .app }}}
spec:
  terminationGracePeriodSeconds: 0
  {{- if not .schedulable }}
  nodeSelector: {example.test/never: scheduled}
  {{- end }}
  containers:
    - {name: main, image: busybox, imagePullPolicy: IfNotPresent, command: [sleep, "3600"]}
{{- end }}
