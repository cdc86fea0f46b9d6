apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  type: {{ ternary "Broken" "ClusterIP" .Values.broken }}
  ports:
    {{- range .Values.ports }}
    - name: port-{{ . }}
      port: {{ . }}
    {{- end }}
