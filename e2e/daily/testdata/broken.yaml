# One object for each cause that the diagnosis tells apart, named after it.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Pod
    metadata: {name: bad-image}
    spec:
      <<: &pod
        terminationGracePeriodSeconds: 0
        securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - <<: &container
            name: app
            image: busybox
            command: [sleep, "3600"]
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
            resources: {requests: {cpu: 1m, memory: 8Mi}, limits: {cpu: 200m, memory: 32Mi}}
          image: busybox:no-such-tag
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: crash}
    spec:
      selector: {matchLabels: {app: crash}}
      template:
        metadata: {labels: {app: crash}}
        spec:
          <<: *pod
          containers:
            - <<: *container
              command: [sh, -c, 'echo starting; echo "fatal: no <b>database</b>"; exit 3']
  - apiVersion: v1
    kind: Pod
    metadata: {name: init-crash}
    spec:
      <<: *pod
      initContainers:
        - {<<: *container, name: migrate, command: [sh, -c, no-such-program]}
      containers: [*container]
  - apiVersion: v1
    kind: Pod
    metadata: {name: out-of-memory}
    spec:
      <<: *pod
      containers:
        # The pause lets the runtime start to watch for the kill.
        - {<<: *container, command: [sh, -c, "sleep 3; exec dd if=/dev/zero of=/dev/null bs=2000M"]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: readiness}
    spec:
      <<: *pod
      containers:
        - <<: *container
          readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 2}
  - apiVersion: v1
    kind: Pod
    metadata: {name: liveness}
    spec:
      <<: *pod
      containers:
        - <<: *container
          livenessProbe: {tcpSocket: {port: 9090}, periodSeconds: 1, failureThreshold: 1}
  - apiVersion: v1
    kind: Pod
    metadata: {name: root-image}
    spec:
      <<: *pod
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers: [*container]
  - apiVersion: v1
    kind: Pod
    metadata: {name: unschedulable}
    spec:
      <<: *pod
      nodeSelector: {kubernetes.io/os: plan9}
      containers: [*container]
  - apiVersion: v1
    kind: Pod
    metadata: {name: missing-claim}
    spec:
      <<: *pod
      containers: [*container]
      volumes: [{name: data, persistentVolumeClaim: {claimName: absent}}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: missing-secret}
    spec:
      <<: *pod
      containers:
        - {<<: *container, envFrom: [{secretRef: {name: credentials}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: missing-configmap}
    spec:
      <<: *pod
      containers:
        - {<<: *container, volumeMounts: [{name: settings, mountPath: /settings}]}
      volumes: [{name: settings, configMap: {name: settings}}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: over-quota}
    spec:
      selector: {matchLabels: {app: over-quota}}
      template:
        metadata: {labels: {app: over-quota}}
        spec:
          <<: *pod
          containers:
            - {<<: *container, resources: {requests: {cpu: 1m, memory: 8Mi}, limits: {cpu: 10m, memory: 1Gi}}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: insecure}
    spec:
      selector: {matchLabels: {app: insecure}}
      template:
        metadata: {labels: {app: insecure}}
        spec:
          containers:
            - {<<: *container, securityContext: {}}
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: against-policy}
    spec:
      template:
        metadata: {labels: {colour: purple}}
        spec:
          <<: *pod
          restartPolicy: Never
          containers: [*container]
  - apiVersion: v1
    kind: Service
    metadata: {name: misspelt}
    spec:
      selector: {app: crahs}
      ports: [{port: 80}]
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: wrong-port}
    spec:
      rules:
        - host: DOMAIN
          http:
            paths:
              - {path: /, pathType: Prefix, backend: {service: {name: misspelt, port: {number: 8080}}}}
