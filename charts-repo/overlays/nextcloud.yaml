# It uses SQLite, and its first page makes the administrator.
storage:
  nextcloud:
    requestedSize: 2Gi
  nextcloudData:
    requestedSize: 4Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
securityContext:
  capabilities: {drop: [ALL]}
