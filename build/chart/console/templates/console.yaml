{{- $key := include "console.key" . }}
{{- $catalogue := .Values.catalogue }}
{{- $syncs := and $catalogue.enabled (not $catalogue.fromImage) -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "console.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app.kubernetes.io/name: berth-console}
  template:
    metadata:
      labels: {{- include "console.labels" . | nindent 8 }}
      annotations:
        berth.dev/settings: {{ include "console.files" . | sha256sum | quote }}
    spec:
      # It holds no credentials of any kind.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {fsGroup: 65532}
      {{- pick .Values "imagePullSecrets" "nodeSelector" "tolerations" | toYaml | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: berth-console}
      {{- if $catalogue.enabled }}
      initContainers:
        - name: catalogue
          resources: {{ toJson $catalogue.resources }}
          securityContext: {{- include "console.securityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          {{- if $syncs }}
          image: {{ required (printf "%scatalogue.image must name the image of berth-catalogue in your registry" $key) $catalogue.image | quote }}
          args: [sync, --list=/settings/catalogue.yaml, --built-in={{ $catalogue.builtIn }}, --every={{ $catalogue.every }}]
          # A sidecar: the console starts once the startup probe has found a repository.
          restartPolicy: Always
          env: {{ prepend ($catalogue.env | default list) (dict "name" "HOME" "value" "/tmp") | toJson }}
          ports:
            - {name: metrics, containerPort: 8081}
          startupProbe:
            httpGet: {path: /healthz, port: 8081}
            periodSeconds: 1
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: 8081}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: 8081}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: charts, mountPath: /charts}
            - {name: settings, mountPath: /settings, readOnly: true}
            - {name: scratch, mountPath: /tmp}
          {{- else }}
          image: {{ quote $catalogue.fromImage }}
          args: [copy]
          volumeMounts:
            - {name: charts, mountPath: /charts}
          {{- end }}
      {{- end }}
      containers:
        - name: console
          image: {{ required (printf "%simage must name the image of berth-console in your registry" $key) .Values.image | quote }}
          args:
            - --config=/settings/config.json
            - --prefix={{ include "console.prefix" . }}
            {{- if $catalogue.enabled }}
            - --charts=/charts
            {{- end }}
            {{- if .Values.passThrough }}
            - --api-server=https://kubernetes.default.svc
            - --api-ca=/cluster/ca.crt
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # The ingress controller needs a moment to learn that the pod is going.
            preStop: {sleep: {seconds: 3}}
          resources: {{ toJson .Values.resources }}
          securityContext: {{- include "console.securityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: settings, mountPath: /settings, readOnly: true}
            - {name: cluster, mountPath: /cluster, readOnly: true}
            - {name: charts, mountPath: /charts, readOnly: true}
      volumes:
        - name: settings
          configMap:
            name: berth-console
            items:
              - {key: config.json, path: config.json}
              - {key: catalogue.yaml, path: catalogue.yaml}
              {{- range $catalogue.charts }}
              - {key: overlay-{{ .name }}.yaml, path: overlays/{{ .name }}.yaml}
              {{- end }}
        - name: cluster
          configMap: {name: kube-root-ca.crt}
        - name: scratch
          emptyDir: {}
        - name: charts
          {{- if and $syncs $catalogue.claim }}
          persistentVolumeClaim: {claimName: {{ quote $catalogue.claim }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "console.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: berth-console}
