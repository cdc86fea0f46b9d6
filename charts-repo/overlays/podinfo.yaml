podSecurityContext:
  runAsNonRoot: true
  runAsUser: 100
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
