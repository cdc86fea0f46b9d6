apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    {{- include "wait.pod" (dict "app" "web" "schedulable" .Values.schedulable) | nindent 4 }}
{{- if .Values.others }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    {{- include "wait.pod" (dict "app" "db" "schedulable" true) | nindent 4 }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, imagePullPolicy: IfNotPresent, command: ["true"]}]
{{- end }}
