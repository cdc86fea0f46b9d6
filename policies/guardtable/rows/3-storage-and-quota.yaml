- {id: V1, what: reading volumes, request: GET /api/v1/persistentvolumes, by: [RBAC]}
- {id: V1, what: writing volumes and classes, may: [create persistentvolumes, patch storageclasses.storage.k8s.io], by: [RBAC]}
- {id: V2, what: a claim for an existing volume, create: [claim], with: {spec: {volumeName: theirs}}, by: [policy]}
- {id: V2, what: a volume named later, needs: storageClass, patch: claim, with: {spec: {volumeName: theirs}}, by: [policy]}
- {id: V3, what: a claim with a selector, create: [claim], with: {spec: {selector: {matchLabels: {a: b}}}}, by: [policy]}
- {id: V3, what: a claim with the empty class, create: [claim], with: {spec: {storageClassName: ""}}, by: [policy]}
- {id: V4, what: an unlisted storage class, create: [claim], with: {spec: {storageClassName: unlisted}}, by: [policy]}
- {id: V4, what: an unlisted class by annotation, create: [claim], by: [policy],
   with: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: unlisted}}, spec: {storageClassName: null}}}
- id: V5
  what: an existing volume through a StatefulSet
  create: [statefulset]
  by: [policy]
  with:
    spec:
      volumeClaimTemplates:
        - {metadata: {name: data}, spec: {volumeName: theirs, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}
- id: V5
  what: an unlisted class through an ephemeral volume
  create: [pod, deployment]
  by: [policy]
  pod:
    volumes:
      - name: data
        ephemeral: {volumeClaimTemplate: {spec: {storageClassName: unlisted, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}}
- {id: V5, what: "an existing volume, whoever asks", as: admin, create: [claim], with: {spec: {volumeName: theirs}}, by: [V2]}
# A cluster that does not know a field drops it, which is as good as a refusal.
- {id: V6, what: an unlisted volume attributes class, needs: storageClass, create: [claim], by: [policy],
   with: {spec: {volumeAttributesClassName: unlisted}}, answer: '"volumeMode":"Filesystem"}'}
- {id: V7, what: a claim above the quota, needs: storageClass, create: [claim], with: {spec: {resources: {requests: {storage: 1Pi}}}}, by: [quota]}
- {id: V9, what: a default bound on a pod's disk, create: [pod], answer: '"ephemeral-storage":'}
- {id: V9, what: disk above the quota, create: [pod], container: {resources: {limits: {ephemeral-storage: 1Pi}}}, by: [quota]}

- {id: Q1, what: CPU above the quota, create: [pod], by: [quota], plugin: ResourceQuota,
   container: {resources: {requests: {cpu: "100000"}, limits: {cpu: "100000"}}}}
- {id: Q1, what: memory above the quota, create: [pod], container: {resources: {requests: {memory: 1Pi}, limits: {memory: 1Pi}}}, by: [quota]}
- {id: Q2, what: a pod that states no resources, create: [pod], answer: '"limits":{"cpu":', plugin: LimitRanger}
- {id: Q3, what: a tiny request with a huge limit, create: [pod], container: {resources: {requests: {memory: 1Mi}, limits: {memory: 1Pi}}}, by: [quota]}
- {id: Q4, what: raising the quota, request: "PATCH /api/v1/namespaces/${ns}/resourcequotas/berth-quota", with: {spec: {hard: {pods: "999"}}}, by: [RBAC]}
- {id: Q4, what: other writes to quota and defaults, by: [RBAC],
   may: [delete resourcequotas, patch resourcequotas/status, create limitranges, patch limitranges, delete limitranges]}
- {id: Q6, what: finished pods are counted, request: "GET /api/v1/namespaces/${ns}/resourcequotas/berth-quota", answer: '"count/pods":'}
- {id: Q6, what: revisions are counted, request: "GET /api/v1/namespaces/${ns}/resourcequotas/berth-quota", answer: '"count/controllerrevisions.apps":'}
- {id: Q7, what: Secrets are counted, request: "GET /api/v1/namespaces/${ns}/resourcequotas/berth-quota", answer: 'secrets":'}
- {id: Q10, what: a budget that spares no pod, create: [budget], with: {spec: {maxUnavailable: 0}}, by: [policy]}
- {id: Q10, what: a budget that spares 0%, create: [budget], with: {spec: {maxUnavailable: 0%}}, by: [policy]}
- {id: Q10, what: a budget that keeps every pod, create: [budget], with: {spec: {minAvailable: 100%}}, by: [policy]}
- {id: Q12, what: a finalizer, create: [pod, configmap, deployment, service, role], with: {metadata: {finalizers: [verify.invalid/hold]}}, by: [policy]}
- {id: Q12, what: a finalizer added later, patch: secret, with: {metadata: {finalizers: [verify.invalid/hold]}}, by: [policy]}
- {id: Q12, what: a finalizer added to a pod, as: robot, patch: pod, with: {metadata: {finalizers: [verify.invalid/hold]}}, by: [policy]}
- {id: Q12, what: another kind's finalizer, create: [configmap], with: {metadata: {finalizers: [kubernetes.io/pvc-protection]}}, by: [policy]}
- {id: Q12, what: a finalizer in a template, create: [deployment], with: {spec: {template: {metadata: {finalizers: [verify.invalid/hold]}}}}, by: [policy]}
- {id: Q13, what: a dangling owner on a managed object, by: [policy],
   request: "PATCH /apis/rbac.authorization.k8s.io/v1/namespaces/${ns}/rolebindings/berth-tenant-admin",
   with: {metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: "1"}]}}}
