# mcp-server-git and @cyanheads/git-mcp-server.
name: Git
store: code
container: repo_path
tools:
  - names: git_status git_diff git_diff_staged git_diff_unstaged git_log git_show git_blame
      git_reflog git_branch git_fetch git_changelog_analyze git_set_working_dir
      git_clear_working_dir git_wrapup_instructions
    effect: read
  - names: git_init git_clone git_commit git_reset git_create_branch git_checkout git_merge
      git_rebase git_cherry_pick git_pull git_stash git_tag git_worktree git_remote
    effect: write
  - names: git_add
    effect: write
    files: files paths
  - names: git_push
    effect: publish
    role: push
  - names: git_clean
    effect: delete
    targets: path
