{{- define "jobs.pod" -}}
restartPolicy: Never
automountServiceAccountToken: false
terminationGracePeriodSeconds: 0
containers:
  - name: main
    image: busybox
    imagePullPolicy: IfNotPresent
    command: [sh, -c, "echo leaving with {{ . }}; exit {{ . }}"]
{{- end }}
