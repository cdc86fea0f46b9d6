# A healthy namespace with every type of container and of workload. NAMESPACE and DOMAIN are replaced.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      annotations: {kubernetes.io/change-cause: first release}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          <<: &pod
            terminationGracePeriodSeconds: 0
            securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
          containers:
            - <<: &container
                name: app
                image: busybox
                command: [sh, -c, 'echo "serving from $HOSTNAME"; exec sleep 3600']
                securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                resources: {requests: {cpu: 2m, memory: 8Mi}, limits: {cpu: 100m, memory: 32Mi}}
              ports: [{name: http, containerPort: 8080}]
  - apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80, targetPort: http}]
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec:
      rules:
        - host: DOMAIN
          http:
            paths:
              - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          <<: *pod
          containers:
            - {<<: *container, volumeMounts: [{name: data, mountPath: /data}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 300Mi}}}
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: backup}
    spec:
      schedule: 0 0 29 2 *
      jobTemplate:
        spec:
          template:
            spec:
              <<: *pod
              restartPolicy: Never
              containers:
                - {<<: *container, command: [echo, backed up]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: layered, labels: {bare: "yes"}}
    spec:
      <<: *pod
      initContainers:
        - {<<: *container, name: proxy, restartPolicy: Always}
        - <<: *container
          name: migrate
          command: ["true"]
          resources: {requests: {cpu: 20m, memory: 64Mi}, limits: {cpu: 100m, memory: 128Mi}}
      containers: [*container]
  - apiVersion: v1
    kind: Pod
    metadata: {name: finished, labels: {bare: "yes"}}
    spec:
      <<: *pod
      restartPolicy: Never
      containers:
        - {<<: *container, command: ["true"], resources: {}}
