# Agents for Codex. It reports tokens but no cost, so max_cost cannot bound it.
# "-" reads the prompt from stdin. Outside a git repository add "--skip-git-repo-check".
agent "implementer" "codex" {
  command = ["codex", "exec", "--json", "--sandbox", "workspace-write", "-"]
}
agent "reviewer" "codex-reviewer" {
  command = ["codex", "exec", "--json", "--sandbox", "read-only", "--output-schema", "{schema_file}", "-"]
}
agent "owner" "codex-owner" {
  command = ["codex", "exec", "--json", "--sandbox", "read-only", "--output-schema", "{schema_file}", "-"]
}

timeouts {
  implementer = "20m"
  reviewer    = "10m"
  owner       = "3m"
}
