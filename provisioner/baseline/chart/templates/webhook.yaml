{{- $host := printf "berth-baselines.%s.svc" .Release.Namespace }}
{{- with .Values.externalUrl }}{{ $host = (urlParse .).hostname }}{{ end }}
{{- /* An upgrade keeps the certificate, so that the webhook goes on working throughout. */}}
{{- $tls := (lookup "v1" "Secret" .Release.Namespace "berth-baselines").data | default dict }}
{{- if ne (get $tls "host") (b64enc $host) }}
{{- $isAddress := regexMatch "^[0-9.]+$|:" $host }}
{{- $made := genSelfSignedCertWithKey $host (ternary (list $host) nil $isAddress) (ternary nil (list $host) $isAddress) 36500 (genPrivateKey "ecdsa") }}
{{- $tls = dict "tls.crt" (b64enc $made.Cert) "tls.key" (b64enc $made.Key) "host" (b64enc $host) }}
{{- end -}}
apiVersion: v1
kind: Secret
metadata:
  name: berth-baselines
  namespace: {{ .Release.Namespace | quote }}
type: kubernetes.io/tls
data: {{- toYaml $tls | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: berth-baselines{{ with .Values.watchNamespace }}-{{ . }}{{ end }}
webhooks:
  - name: baselines.flagger.3rd.io
    admissionReviewVersions: [v1]
    sideEffects: None
    # An outage must not block Canaries. The controller catches up afterwards.
    failurePolicy: Ignore
    timeoutSeconds: 3
    reinvocationPolicy: IfNeeded
    rules:
      - {apiGroups: [flagger.app], apiVersions: [v1beta1], operations: [CREATE, UPDATE], resources: [canaries]}
    {{- with .Values.watchNamespace }}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: {{ . | quote }}}
    {{- end }}
    clientConfig:
      caBundle: {{ get $tls "tls.crt" }}
      {{- with .Values.externalUrl }}
      url: {{ print (trimSuffix "/" .) "/canaries" | quote }}
      {{- else }}
      service: {name: berth-baselines, namespace: {{ .Release.Namespace | quote }}, path: /canaries}
      {{- end }}
