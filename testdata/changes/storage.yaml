- name: a default that storage supplied anyway
  old:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
- name: a default that storage goes on supplying
  old:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}
- name: but only after validation
  old:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, required: [a], properties: {a: {type: string, default: x}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}}}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, required: [a], properties: {a: {type: string}}}}}
  want: [default-changed .a rejected]
- name: storage that drops a null
  old:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, nullable: true}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, nullable: true}}}}}
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}
  want: [storage-version-moved, storage-changes-objects .a pruned]
- name: storage that expects no list
  old:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, items: {type: object, properties: {k: {type: string}}}}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, items: {type: object, properties: {k: {type: string}}}}}}}}
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, properties: {k: {type: string}}}}}}}
  want: [storage-version-moved, "storage-changes-objects .a[*].k pruned"]
