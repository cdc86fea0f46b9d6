envs:
  config:
    # Lets you add your clusters in its page.
    DYNAMIC_CONFIG_ENABLED: "true"
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {cpu: "1", memory: 1Gi}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 100
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
