name: sayso check
description: Judge a change by running its old and new tests on its old and new code.
branding: {icon: check-circle, color: green}

inputs:
  base:
    description: >-
      The commit to judge against. By default, only the pull request's or the push's own commits are judged.
      Check out with fetch-depth 0, so that it is there.
    default: ""
  checks:
    description: Commands that must pass, one a line. The project's own test command guards beside them.
    default: ""
  suite:
    description: With `false`, only the commands in `checks` run.
    default: "true"
  task:
    description: The task file that the work was for.
    default: ""
  report:
    description: The agent's report, as JSON or Markdown.
    default: ""
  challenger:
    description: >-
      A harness, such as claude or codex, that tries to break the change with tests. Install it, and give it its key,
      in an earlier step.
    default: ""
  accept-unproven:
    description: Pass when nothing is false, even if no test tells the new code from the old.
    default: "true"

outputs:
  verdict:
    description: proven, unproven, suspect, refuted, blocked or error.
    value: ${{ steps.check.outputs.verdict }}
  witness:
    description: Whose evidence a proven change rests on, which is user, challenger or agent.
    value: ${{ steps.check.outputs.witness }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with: {python-version: "3.12", update-environment: false}
    - name: Install sayso, apart from the project's own Python
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/sayso"
        "$RUNNER_TEMP/sayso/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Set up the sandbox that confines the checks
      if: runner.os == 'Linux' && runner.environment == 'github-hosted' && !job.container.id
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -qq bubblewrap
        # Since Ubuntu 24.04, AppArmor refuses the namespaces that bubblewrap needs.
        sudo sysctl --quiet --ignore kernel.apparmor_restrict_unprivileged_userns=0
    - id: check
      name: Judge the change
      shell: bash
      env:
        INPUT_BASE: ${{ inputs.base }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        PULL_TARGET: ${{ github.event.pull_request.base.ref }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_TASK: ${{ inputs.task }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_CHALLENGER: ${{ inputs.challenger }}
        INPUT_ACCEPT: ${{ inputs.accept-unproven }}
      run: |
        options=(--format github)
        commit() { git rev-parse --quiet --verify "$1^{commit}"; }
        base=$INPUT_BASE
        if [ -z "$base" ] && [ -n "$PULL_HEAD" ]; then
          # The event's base.sha may be older than what GitHub merged the pull request into, or be gone.
          if [ "$(commit HEAD^2)" = "$PULL_HEAD" ]; then
            base=$(commit HEAD^1)
          else
            base=$(commit "refs/remotes/origin/$PULL_TARGET") || base=$EVENT_BASE
          fi
        elif [ -z "$base" ]; then
          base=$EVENT_BASE
          # A force push leaves the earlier commit out of the clone, so the whole branch is judged.
          if [ -z "$(commit "$base")" ] && [ "$GITHUB_REF_NAME" != "$DEFAULT_BRANCH" ]; then base=; fi
        fi
        # The first push of a branch has a base of all zeros.
        if [[ "$base" =~ [^0] ]]; then options+=(--base "$base"); fi
        if [ -n "$INPUT_TASK" ]; then options+=(--task "$INPUT_TASK"); fi
        if [ -n "$INPUT_REPORT" ]; then options+=(--report "$INPUT_REPORT"); fi
        if [ -n "$INPUT_CHALLENGER" ]; then options+=(--challenger "$INPUT_CHALLENGER"); fi
        if [ "$INPUT_SUITE" = false ]; then options+=(--no-suite); fi
        if [ "$INPUT_ACCEPT" = true ]; then options+=(--accept unproven); fi
        while IFS= read -r check; do
          if [ -n "${check//[[:space:]]/}" ]; then options+=(--check "$check"); fi
        done <<< "$INPUT_CHECKS"
        "$RUNNER_TEMP/sayso/bin/sayso" check "${options[@]}"
