apiVersion: flagger.app/v1beta1
kind: Canary
metadata:
  name: {{ .Release.Name }}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  service: {port: 80}
  skipAnalysis: {{ .Values.skip | default false }}
  analysis:
    interval: 1m
    threshold: 5
    stepWeight: 10
    metrics:
      - {name: request-success-rate, interval: 1m, thresholdRange: {min: {{ .Values.rate }}}}
      - {name: request-duration, interval: 30s, thresholdRange: {max: 500}}
