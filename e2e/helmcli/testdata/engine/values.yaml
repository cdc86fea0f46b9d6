million: 1000000
mode: 0755
answer: no
template: "{{ .Release.Name | upper }}"
needed: given
