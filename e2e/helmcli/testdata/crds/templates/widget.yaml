{{- $api := printf "%s.example.test/v1" .Release.Namespace }}
apiVersion: {{ $api }}
kind: Widget
metadata:
  name: first
  annotations:
    served: "{{ .Capabilities.APIVersions.Has (printf "%s/Widget" $api) }}"
    others: "{{ len ((lookup $api "Widget" .Release.Namespace "").items | default list) }}"
spec: {{ toJson .Values.spec }}
