# Agents for Codex. Copy this to verdict.hcl at your project's root.
# The flags follow its documentation; this was not run against the live service.
# Codex reports tokens but no cost, so max_cost cannot bound it.

agent "implementer" "codex" {
  # "-" reads the prompt from stdin. Outside a git repository add "--skip-git-repo-check".
  command = ["codex", "exec", "--json", "--sandbox", "workspace-write", "-"]
}
agent "reviewer" "codex-reviewer" {
  command = ["codex", "exec", "--json", "--sandbox", "read-only", "-"]
}
agent "owner" "codex-owner" {
  command = ["codex", "exec", "--json", "--sandbox", "read-only", "-"]
}

timeouts {
  implementer = "20m"
  reviewer    = "10m"
  owner       = "3m"
}
