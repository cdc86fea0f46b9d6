{{- define "lib.greeting" }}the parent wins{{ end }}
