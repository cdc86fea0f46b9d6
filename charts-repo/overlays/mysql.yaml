# MySQL makes a random root password at its first start, and prints it in its log.
env:
  - {name: MYSQL_RANDOM_ROOT_PASSWORD, value: "yes"}
storage:
  requestedSize: 2Gi
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {cpu: "1", memory: 1Gi}
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
