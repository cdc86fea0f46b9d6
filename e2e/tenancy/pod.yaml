# A pod as a chart would make it.
metadata:
  generateName: web-
  labels: {app.kubernetes.io/name: web, app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}
  annotations: {checksum/config: 6b86b273ff34fce19d6b804eff5a3f57}
spec:
  securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: web
      image: busybox
      env: [{name: PORT, value: "8080"}]
      ports: [{containerPort: 8080}]
      readinessProbe: {httpGet: {port: 8080}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
