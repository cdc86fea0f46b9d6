mode: deployment
image:
  repository: otel/opentelemetry-collector-k8s
resources:
  requests: {cpu: 20m, memory: 64Mi}
  limits: {cpu: "1", memory: 512Mi}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
