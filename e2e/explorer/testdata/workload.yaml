apiVersion: apps/v1
kind: Deployment
metadata:
  name: lighthouse
  labels: {app: lighthouse}
  annotations: {note: <script>throw 1</script>}
spec:
  selector:
    matchLabels: {app: lighthouse}
  template:
    metadata:
      labels: {app: lighthouse}
    spec:
      terminationGracePeriodSeconds: 0
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: lamp
          image: busybox
          command: [sleep, "3600"]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: lighthouse
spec:
  selector: {app: lighthouse}
  ports: [{port: 80}]
