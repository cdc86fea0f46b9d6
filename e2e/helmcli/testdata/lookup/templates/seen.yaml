apiVersion: v1
kind: ConfigMap
metadata: {name: seen}
data:
  absent: {{ lookup "v1" "ConfigMap" .Release.Namespace "absent" | toJson | quote }}
  services: "{{ len (lookup "v1" "Service" .Release.Namespace "").items }}"
  kube: "{{ .Capabilities.KubeVersion }} {{ .Capabilities.KubeVersion.Major }} {{ .Capabilities.KubeVersion.Minor }}"
  helm: {{ .Capabilities.HelmVersion.Version | quote }}
  # Other tests add and remove custom resources meanwhile.
  apis: |
    {{- range sortAlpha .Capabilities.APIVersions }}
    {{- if regexMatch "^(v1|apps|batch|policy|autoscaling|networking.k8s.io)(/|$)" . }}
    {{ . }}
    {{- end }}
    {{- end }}
  {{- with .Values.probe }}
  probe: {{ dig "metadata" "name" "none" (lookup .apiVersion .kind .namespace .name) }}
  {{- end }}
