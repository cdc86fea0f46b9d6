# Install the chart mariadb first, and name it here or in WordPress's own set-up page.
storage:
  requestedSize: 2Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
securityContext:
  capabilities: {drop: [ALL]}
