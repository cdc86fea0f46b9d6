apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-hook
  annotations:
    helm.sh/hook: post-install,pre-upgrade,post-rollback
data:
  message: {{ .Values.message | quote }}
