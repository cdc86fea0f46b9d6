# The image of berth-provisioner.
image: ""
imagePullSecrets: []
replicas: 2
resources:
  requests: {cpu: 10m, memory: 48Mi}
  limits: {memory: 256Mi}
# Where the Template called basic is. Tenants must not be able to write there.
templateNamespace: default
# One namespace to work in, with only Roles. Empty is the whole cluster.
watchNamespace: ""
# If you run `berth-provisioner baselines` yourself: the https address at which the API server reaches it.
externalUrl: ""
