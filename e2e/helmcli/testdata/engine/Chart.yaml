apiVersion: v2
name: engine
version: 1.0.0
kubeVersion: ">=1.25.0-0"
