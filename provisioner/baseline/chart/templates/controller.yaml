{{- if not .Values.externalUrl }}
apiVersion: v1
kind: Service
metadata:
  name: berth-baselines
  namespace: {{ .Release.Namespace | quote }}
spec:
  selector: {app.kubernetes.io/name: berth-baselines}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth-baselines
  namespace: {{ .Release.Namespace | quote }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app.kubernetes.io/name: berth-baselines}
  template:
    metadata:
      labels: {app.kubernetes.io/name: berth-baselines, app.kubernetes.io/part-of: berth}
    spec:
      serviceAccountName: berth-baselines
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      containers:
        - name: baselines
          image: {{ required "the canary baselines' value image must name the image of berth-provisioner in your registry" .Values.image | quote }}
          args:
            - baselines
            - --namespace={{ .Release.Namespace }}
            - --template-namespace={{ .Values.templateNamespace }}
            - --watch-namespace={{ .Values.watchNamespace }}
            - --cert-dir=/tls
          ports:
            - {name: webhook, containerPort: 9443}
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: berth-baselines}
{{- end }}
