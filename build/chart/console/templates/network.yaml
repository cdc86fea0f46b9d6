apiVersion: v1
kind: Service
metadata: {{- include "console.metadata" . | nindent 2 }}
spec:
  selector: {app.kubernetes.io/name: berth-console}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $url := required (printf "%surl must be the console's address, such as https://console.example.org" (include "console.key" $)) $.Values.url }}
{{- $host := (urlParse $url).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "console.metadata" $ | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if hasPrefix "https:" $url }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ include "console.prefix" $ | default "/" | quote }}
            pathType: Prefix
            backend:
              service: {name: berth-console, port: {name: http}}
{{- end }}
{{- end }}
