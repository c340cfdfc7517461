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

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.11"
        update-environment: false

    # -I keeps the checkout, which a pull request controls, off Python's import path.
    - name: Install saywhy
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/saywhy"
        "$RUNNER_TEMP/saywhy/bin/python" -I -m pip install --quiet --no-compile --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Check the commit messages
      shell: bash
      env:
        STRICTNESS: ${{ inputs.strictness }}
        GITHUB_TOKEN: ${{ github.token }}
      run: |
        "$RUNNER_TEMP/saywhy/bin/saywhy" check --format github --event "$GITHUB_EVENT_PATH" ${STRICTNESS:+"--strictness=$STRICTNESS"}
