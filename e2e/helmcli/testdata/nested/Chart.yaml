apiVersion: v2
name: nested
version: 1.0.0
dependencies:
  - {name: lib, version: 1.0.0}
  - {name: middle, version: 1.0.0, alias: left, condition: "left.missing,left.enabled", tags: [sides]}
  - {name: middle, version: 1.0.0, alias: right, tags: [sides], import-values: [shared, {child: own, parent: imported}]}
