singleNode: true
# The security plugin needs certificates and a password of your own. Without it, only this namespace can connect.
extraEnvs:
  - {name: DISABLE_SECURITY_PLUGIN, value: "true"}
  - {name: DISABLE_INSTALL_DEMO_CONFIG, value: "true"}
protocol: http
persistence:
  size: 4Gi
  enableInitChown: false
maxUnavailable: 1
resources:
  requests: {cpu: 100m, memory: 1Gi}
  limits: {cpu: "1", memory: 2Gi}
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
