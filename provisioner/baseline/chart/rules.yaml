# The controller's rights, by where it needs them.
canaries:
  - {apiGroups: [flagger.app], resources: [canaries], verbs: [get, list, watch, patch]}
  - {apiGroups: [flagger.app], resources: [metrictemplates], verbs: [get, list, watch]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
template:
  - {apiGroups: [flagger.3rd.io], resources: [templates], verbs: [get, list, watch, create]}
  - {apiGroups: [flagger.3rd.io], resources: [templates/status], verbs: [update]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
leader:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [berth-baselines], verbs: [get, update]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [create, patch]}
