apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  colour: {{ .Values.colour | quote }}
  size: {{ .Values.size | quote }}
  chart: {{ .Chart.Version | quote }}
  kube: {{ .Capabilities.KubeVersion.GitVersion | quote }}
  helm: {{ .Capabilities.HelmVersion.Version | trunc 3 | quote }}
  apis: "{{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }} {{ .Capabilities.APIVersions.Has "nothing.example.com/v1" }}"
  listed: {{ (lookup "v1" "ResourceQuota" .Release.Namespace "").items | len | quote }}
{{- range until (int .Values.copies) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-copy-{{ . }}
{{- end }}
