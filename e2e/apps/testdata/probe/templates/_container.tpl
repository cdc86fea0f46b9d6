{{- define "probe.container" -}}
name: main
image: busybox
command: ["false"]
resources:
  requests: {cpu: 10m, memory: {{ .Values.deployment.memory }}}
  limits: {cpu: 50m, memory: {{ .Values.deployment.memory }}}
securityContext:
  runAsNonRoot: {{ not .Values.deployment.root }}
  runAsUser: {{ ternary 0 65534 .Values.deployment.root }}
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
  seccompProfile: {type: RuntimeDefault}
{{- end }}
