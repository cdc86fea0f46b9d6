{{ include "lib.config" (list "root" .) }}
  subcharts: {{ keys .Subcharts | sortAlpha | join "," | quote }}
