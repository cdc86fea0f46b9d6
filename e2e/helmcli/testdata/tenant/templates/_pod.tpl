{{- define "tenant.pod" -}}
serviceAccountName: worker
nodeSelector: {example.test/never: scheduled}
securityContext:
  runAsUser: {{ .Values.user }}
  runAsNonRoot: {{ ne (int .Values.user) 0 }}
  seccompProfile: {type: RuntimeDefault}
containers:
  - name: main
    image: {{ .Values.image | default "busybox" }}
    resources:
      requests: {cpu: 1m, memory: {{ .Values.memory }}}
      limits: {cpu: 10m, memory: {{ .Values.memory }}}
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
{{- end }}
