apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kube-network-policies}
rules:
  - {apiGroups: [""], resources: [pods, namespaces, nodes], verbs: [list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list, watch]}
---
{{ template "account" (account "kube-system" "kube-network-policies") }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kube-network-policies, namespace: kube-system}
spec:
  selector:
    matchLabels: {k8s-app: kube-network-policies}
  template:
    metadata:
      labels: {k8s-app: kube-network-policies}
    spec:
      serviceAccountName: kube-network-policies
      priorityClassName: system-node-critical
      hostNetwork: true
      containers:
        - name: kube-network-policies
          image: berth.local/kube-network-policies
          args:
            - --hostname-override={{ .NodeName }}
            - --nfqueue-id={{ .Queue }}
            - --metrics-bind-address=127.0.0.1:9080
            - --disable-nri
            - --netfilter-bug-1766-fix=false
          resources: {requests: {cpu: 50m, memory: 32Mi}}
          securityContext:
            capabilities: {add: [NET_ADMIN]}
