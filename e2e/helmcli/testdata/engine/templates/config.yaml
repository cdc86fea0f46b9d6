apiVersion: v1
kind: ConfigMap
metadata: {name: engine}
data:
  million: "{{ .Values.million }}"
  mode: "{{ .Values.mode }}"
  answer: "{{ .Values.answer }}"
  missing: "[{{ .Values.missing }}]"
  tpl: {{ tpl .Values.template . }}
  host: "[{{ getHostByName "localhost" }}]"
  needed: {{ required "needed must be set" .Values.needed }}
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
