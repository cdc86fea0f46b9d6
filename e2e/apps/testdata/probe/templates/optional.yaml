{{- if .Values.stall }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-stall
  annotations:
    helm.sh/hook: pre-upgrade
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers:
        - {{ include "probe.container" . | nindent 10 }}
{{- end }}
{{- if .Values.hook }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-hook
  annotations:
    helm.sh/hook: pre-upgrade,post-upgrade
{{- end }}
{{- if .Values.volume }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-data
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 100Mi
{{- end }}
{{- with .Values.autoscaler }}
---
apiVersion: autoscaling/{{ . }}
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $.Release.Name }}
spec:
  maxReplicas: 2
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: absent}
{{- end }}
{{- if .Values.deployment.enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.deployment.replicas }}
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - {{ include "probe.container" . | nindent 10 }}
{{- end }}
