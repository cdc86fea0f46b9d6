# For the chart opensearch with its overlay.
opensearchHosts: http://opensearch-cluster-master:9200
extraEnvs:
  - {name: DISABLE_SECURITY_DASHBOARDS_PLUGIN, value: "true"}
rbac:
  create: false
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {cpu: "1", memory: 1Gi}
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
