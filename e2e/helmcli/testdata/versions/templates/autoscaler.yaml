apiVersion: autoscaling/{{ .Values.version }}
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: {{ add1 .Release.Revision }}
