apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection:
  kubeconfig: {{ print .Settings "/kube-proxy.kubeconfig" | quote }}
mode: iptables
clusterCIDR: {{ .PodRange }}
# Zero leaves the machine's own settings alone.
oomScoreAdj: 0
conntrack: {maxPerCore: 0, min: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
