{{- if eq .Values.network.mode "policy" }}
# A second line behind the tenants' own isolation: their pods cannot connect to Berth's controllers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: berth-controllers
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [berth-provisioner, berth-baselines]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchExpressions:
              - {key: tenancy.berth.dev/tenant, operator: DoesNotExist}
    {{- if include "policies.canaries" . }}
    # No selector can name the API server, which calls the baselines' webhook.
    - ports: [{port: 9443}]
    {{- end }}
{{- end }}
