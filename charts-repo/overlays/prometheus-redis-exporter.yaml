# Set redisAddress to your own Redis or Valkey.
rbac:
  create: false
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 59000
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
