# The GitHub App's manifest. docs/app.md says what each permission is for.
name: saywhy
description: Checks whether commit messages say what changed and why, and suggests better ones.
public: false

default_permissions:
  checks: write # the check run on a pull request
  contents: read # commits, diffs and .github/saywhy.yml; the set-up page offers write, to reword commits
  issues: read # /saywhy comments, and the issues that a pull request closes
  merge_queues: read # so that a required check never stalls a merge queue
  metadata: read # rulesets, and whether a commenter may write
  pull_requests: write # the review, and applying a suggested title or description
  statuses: write # a status on each pushed commit

# check_run, check_suite and installation events come without a subscription.
default_events:
  - issue_comment
  - merge_group
  - pull_request
  - push
