#!/bin/sh
# Debian builds busybox without wget's timeout, and crashes when given one.
# Charts and tutorials use it all the time, so here it limits the whole download.
limit=
for argument; do
  shift
  case $limit:$argument in
    next:*) limit=$argument ;;
    *:-T | *:--timeout) limit=next ;;
    *:-qT) limit=next && set -- "$@" -q ;;
    *:-T*) limit=${argument#-T} ;;
    *:--timeout=*) limit=${argument#*=} ;;
    *) set -- "$@" "$argument" ;;
  esac
done
[ "${limit:-0}" = 0 ] && exec /bin/busybox wget "$@"
{ /bin/busybox timeout "$limit" /bin/busybox wget "$@" 2>&3; } 3>&2 2>/dev/null
status=$?
[ $status -ne 143 ] && exit $status
echo "wget: download timed out" >&2
exit 1
