apiVersion: GROUP/v1
kind: Sign
metadata:
  name: sign
  annotations: {note: 'MARK(annotation)'}
spec: {text: 'MARK(cell)'}
status:
  conditions: [{type: 'MARK(condition)', status: "False", message: 'MARK(why)'}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: 'MARK(name)'
rules: [{apiGroups: [GROUP], resources: [signs], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: signs
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: 'MARK(name)'}
subjects: [{kind: User, name: USERNAME}]
---
apiVersion: v1
kind: Pod
metadata:
  name: talker
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
  volumes: [{name: data, emptyDir: {}}]
  containers:
    - name: main
      image: busybox
      command: [sh, -c, 'touch "/data/$1"; echo "$2"; sleep 3600', sh, 'MARK(file)', 'MARK(log)']
      volumeMounts: [{name: data, mountPath: /data}]
      resources: {requests: {cpu: 5m}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: broken
spec:
  selector: {matchLabels: {app: broken}}
  template:
    metadata: {labels: {app: broken}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: main
          image: 'MARK(image)'
          resources: {requests: {cpu: 5m}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: broken
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: broken}
  maxReplicas: 1
  metrics:
    - type: Pods
      pods: {metric: {name: 'MARK(metric)'}, target: {type: AverageValue, averageValue: "1"}}
