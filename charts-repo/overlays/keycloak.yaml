# Set keycloak.adminPassword before you install, or note the random one in the release's Secret at once:
# each upgrade puts another there, and only the first works.
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {cpu: "1", memory: 1536Mi}
postgres:
  persistence:
    size: 2Gi
  podSecurityContext:
    seccompProfile: {type: RuntimeDefault}
