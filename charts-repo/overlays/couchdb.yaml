# The chart makes a random password, and keeps it in a Secret of the release.
clusterSize: 1
couchdbConfig:
  couchdb:
    # Names this server in replication. Change it if you replicate between two.
    uuid: berth
persistentVolume:
  enabled: true
  size: 2Gi
networkPolicy:
  enabled: false
autoSetup:
  enabled: false
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 5984
  fsGroup: 5984
  seccompProfile: {type: RuntimeDefault}
containerSecurityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
