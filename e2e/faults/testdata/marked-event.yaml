apiVersion: v1
kind: Event
metadata:
  name: talker.marked
involvedObject: {apiVersion: v1, kind: Pod, namespace: NAMESPACE, name: talker, uid: UID}
type: Warning
reason: 'MARK(reason)'
message: 'MARK(message)'
source: {component: 'MARK(source)'}
