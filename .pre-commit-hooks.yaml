- id: tidegate
  name: tidegate
  description: Checks Kubernetes manifests with tidegate's admission policies. Needs `tidegate` on PATH.
  entry: tidegate check
  language: system
  files: '(\.(ya?ml|json|tpl)|Kustomization)$'
  # Lookups and rendering need the files that did not change too.
  pass_filenames: false
- id: tidegate-changes
  name: tidegate
  description: Checks what a commit changes, also as an update of HEAD. Needs `tidegate` on PATH.
  entry: tidegate check --base HEAD
  args: [--changed-only]
  language: system
  # pre-commit matches no deleted file, and deleting one can break a kustomization.
  always_run: true
  pass_filenames: false
