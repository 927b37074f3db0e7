- id: tidegate
  name: tidegate
  description: Checks Kubernetes manifests with tidegate's admission policies. Needs `tidegate` on PATH.
  entry: tidegate check
  language: system
  files: '(\.(ya?ml|json|tpl)|Kustomization)$'
  # Lookups and rendering need the files that did not change too.
  pass_filenames: false
