- {id: A1, what: workloads, create: [pod, deployment, replicaset, statefulset, replicationcontroller, job, cronjob]}
- {id: A1, what: scaling, patch: deployment, subresource: scale, with: {spec: {replicas: 2}}}
- {id: A1, what: probes and hooks, create: [pod, deployment],
   container: {readinessProbe: {httpGet: {port: 80}}, livenessProbe: {exec: {command: ["true"]}}, lifecycle: {preStop: {exec: {command: ["true"]}}}}}
- {id: A2, what: ConfigMaps and Secrets, create: [configmap, secret]}
- {id: A2, what: Helm's release record, create: [secret], with: {type: helm.sh/release.v1, metadata: {labels: {owner: helm}}}}
- {id: A2, what: a pull secret, create: [secret], with: {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}}
- {id: A2, what: deleting Secrets by label, request: "DELETE /api/v1/namespaces/${ns}/secrets?labelSelector=!owner"}
- {id: A3, what: ServiceAccounts and short tokens, create: [account, token]}
- {id: A3, what: a longer token bound to a Secret, create: [token],
   with: {spec: {expirationSeconds: 3601, boundObjectRef: {apiVersion: v1, kind: Secret, name: existing}}}}
- {id: A4, what: Roles and bindings for one's ServiceAccounts, create: [role, binding]}
- {id: A4, what: a binding that states the namespace, create: [binding], with: {subjects: [{kind: ServiceAccount, name: default, namespace: "${ns}"}]}}
- id: A5
  what: a chart's Role for peer discovery and leader election
  create: [role]
  with:
    rules:
      - {apiGroups: [""], resources: [endpoints, events, services], verbs: [get, list, watch]}
      - {apiGroups: [""], resources: [pods, events], verbs: [create, patch]}
      - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, watch]}
      - {apiGroups: [apps], resources: [controllerrevisions], verbs: [get, list, watch]}
      - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
- {id: A5, what: Leases and Events, as: robot, create: [lease, event]}
- {id: A5, what: labelling a pod, as: robot, patch: pod, with: {metadata: {labels: {role: leader}}}}
- {id: A6, what: a ClusterIP Service, create: [service]}
- {id: A6, what: a headless Service, create: [service], with: {spec: {clusterIP: None}}}
- {id: A7, what: an Ingress from Helm, create: [ingress], with: {metadata: {annotations: {meta.helm.sh/release-name: app}}}}
- {id: A7, what: an Ingress with TLS and a listed class, needs: ingressClass, create: [ingress],
   with: {spec: {ingressClassName: "${ingressClass}", tls: [{hosts: ["${domain}"], secretName: existing}]}}}
- {id: A7, what: hosts in a granted subtree, create: [ingress], with: {spec: {rules: [{host: "a.b.${subtree}"}, {host: "*.${subtree}"}]}}}
- id: A8
  what: a NetworkPolicy for neighbours and DNS
  create: [networkpolicy]
  with:
    spec:
      ingress: [{ports: [{port: 80}]}]
      egress:
        - ports: [{port: 53, protocol: UDP}, {port: 53}]
        - to: [{podSelector: {}}, {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "${ns}"}}}]
- {id: A9, what: a disruption budget, create: [budget], with: {spec: {maxUnavailable: 1}}}
- {id: A9, what: an autoscaler, create: [autoscaler]}
- {id: A9, what: evicting one's pod, request: "POST /api/v1/namespaces/${ns}/pods/existing/eviction",
   with: {apiVersion: policy/v1, kind: Eviction, metadata: {name: existing}}}
- {id: A10, what: a claim of a listed class, needs: storageClass, create: [claim]}
- {id: A10, what: emptyDir and projected volumes, create: [pod, deployment],
   pod: {volumes: [{name: a, emptyDir: {}}, {name: b, projected: {sources: [{configMap: {name: existing}}]}}]}}
- id: A11
  what: spreading within the namespace
  create: [pod, deployment]
  pod:
    nodeSelector: {kubernetes.io/os: linux}
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {}, namespaces: ["${ns}"]}}
- {id: A12, what: "logs, shells and port forwarding",
   may: [get pods/log, get pods/exec, create pods/exec, get pods/attach, create pods/attach, get pods/portforward, create pods/portforward]}
- id: A12
  what: a debug container
  patch: pod
  subresource: ephemeralcontainers
  with:
    spec:
      ephemeralContainers:
        - {name: debug, image: "${image}", imagePullPolicy: Always, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
- {id: A13, what: reading one's Namespace, request: "GET /api/v1/namespaces/${ns}"}
- {id: A13, what: "reading quota, defaults and metrics", may: [watch resourcequotas, list limitranges, list pods.metrics.k8s.io]}
- {id: A14, what: discovery, request: GET /openapi/v3}
- {id: A14, what: reading storage classes, request: GET /apis/storage.k8s.io/v1/storageclasses}
- {id: A14, what: reading ingress classes, request: GET /apis/networking.k8s.io/v1/ingressclasses}
- {id: A14, what: reading the platform's description before any other right, as: outsider, request: GET /api/v1/namespaces/kube-public/configmaps/berth-platform}
- {id: A15, what: a rollout restart, patch: deployment, with: {spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}}}
- {id: A15, what: an upgrade that touches a claim, needs: storageClass, patch: claim, with: {metadata: {labels: {version: "2"}}}}
- {id: A15, what: an upgrade that touches an Ingress, patch: ingress, with: {metadata: {annotations: {meta.helm.sh/release-name: app}}}}
- {id: A15, what: deleting pods, request: "DELETE /api/v1/namespaces/${ns}/pods"}
- {id: A15, what: deleting a pod at once, request: "DELETE /api/v1/namespaces/${ns}/pods/existing?gracePeriodSeconds=0"}
- {id: A15, what: uninstalling, request: "DELETE /apis/apps/v1/namespaces/${ns}/deployments/existing?propagationPolicy=Foreground"}
