apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication:
  x509: {clientCAFile: {{ quote .CAFile }}}
tlsCertFile: {{ quote .CertFile }}
tlsPrivateKeyFile: {{ quote .KeyFile }}
clusterDomain: cluster.local
clusterDNS: [{{ .DNSIP }}]
resolvConf: ""
maxPods: 250
podPidsLimit: 1024
kubeAPIQPS: 200
kubeAPIBurst: 400
eventRecordQPS: 200
eventBurst: 400
registryPullQPS: 0
serializeImagePulls: false
nodeStatusUpdateFrequency: 5s

# The machine is someone's own: take it as it is, and change none of its settings.
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
protectKernelDefaults: true
oomScoreAdj: 0
maxOpenFiles: {{ .MaxOpenFiles }}
volumePluginDir: /var/lib/kubelet/volume-plugins
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 50Mi, nodefs.available: 100Mi, imagefs.available: 100Mi}
