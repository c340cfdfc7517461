name: saywhy
description: Check that commit messages say what changed and why, with annotations and a job summary.
branding:
  icon: message-square
  color: blue

inputs:
  strictness:
    description: lenient, balanced or strict. Overrules the repository's config.
    required: false
    default: ""
  config-token:
    description: A token that can read the owner's .github repository, if that is private and the config extends it.
    required: false
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install saywhy
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/deploy/action/install.sh"

    - name: Check the commit messages
      shell: bash
      env:
        STRICTNESS: ${{ inputs.strictness }}
        SAYWHY_CONFIG_TOKEN: ${{ inputs.config-token }}
        GITHUB_TOKEN: ${{ github.token }}
      run: |
        # In a container job another user owns the checkout, and git would refuse to read it.
        count=${GIT_CONFIG_COUNT:-0}
        export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$PWD" GIT_CONFIG_COUNT=$((count + 1))
        "$RUNNER_TEMP/saywhy/bin/saywhy" check --format github --event "$GITHUB_EVENT_PATH" ${STRICTNESS:+"--strictness=$STRICTNESS"}
