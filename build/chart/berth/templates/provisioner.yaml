{{- if not .Values.provisioner.external }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth-provisioner
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.provisioner.replicas }}
  selector:
    matchLabels: {app.kubernetes.io/name: berth-provisioner}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: berth-provisioner
        {{- include "berth.labels" . | nindent 8 }}
    spec:
      serviceAccountName: berth-provisioner
      {{- pick .Values.provisioner "imagePullSecrets" "nodeSelector" "tolerations" | toYaml | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: berth-provisioner}
      containers:
        - name: provisioner
          image: {{ include "berth.provisionerImage" . }}
          args: [--namespace={{ .Release.Namespace }}]
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
          resources: {{ toJson .Values.provisioner.resources }}
          securityContext: {{- include "berth.securityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
{{- end }}
