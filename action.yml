name: tidegate
description: Checks Kubernetes manifests with tidegate's admission policies, with no cluster.
branding: {icon: shield, color: blue}

inputs:
  paths:
    description: The files and folders to check, one on each line. The default is the working directory.
  args:
    description: More arguments for `tidegate check`, one on each line, such as `--only=rollout-spec`.
  base:
    description: The branch, tag or commit to compare with. If it is empty, nothing is compared.
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  changed-only:
    description: Whether to check only what differs from the base, if there is one.
    default: "true"
  sarif-file:
    description: Where to write a SARIF report too, from the working directory.
  working-directory:
    description: The folder to run in.
    default: .
  version:
    description: The tag of the release to install. The default is the version of the action itself.
  releases-url:
    description: Where `TAG/FILE` is downloaded from. The default is the releases of the action's repository.
  sha256:
    description: The checksum that the archive must have. The default is the one in the release's SHA256SUMS.

outputs:
  exit-code:
    description: 0 if everything is accepted, 1 for a rejection, and 2 if something could not be read or run.
    value: ${{ steps.check.outputs.exit-code }}
  markdown-file:
    description: The path of the summary, for a comment on the pull request.
    value: ${{ steps.check.outputs.markdown-file }}

# Inputs reach the scripts only as variables, so that no shell reads them as code.
runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-install"'
      env:
        VERSION: ${{ inputs.version }}
        RELEASES_URL: ${{ inputs.releases-url }}
        SHA256: ${{ inputs.sha256 }}
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
    - id: base
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-base"'
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
    - id: check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-check"'
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        MERGE_BASE: ${{ steps.base.outputs.merge-base }}
        CHANGED_ONLY: ${{ inputs.changed-only }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
