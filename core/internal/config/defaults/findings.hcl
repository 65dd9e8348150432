# Words that tell a review's open findings from the rest. Case and punctuation do not matter.
cues {
  # A status that closes a finding, or in a section's title all the findings there.
  finding_closed = [
    "fixed", "resolved", "addressed", "closed", "remediated", "corrected", "mitigated", "patched", "fix applied", "fixes applied",
    "dismissed", "withdrawn", "retracted", "refuted", "false positive", "false positives", "non issue", "non issues",
    "not an issue", "not a bug", "by design", "wontfix", "won t fix", "accepted risk",
    "resuelto", "resueltos", "corregido", "corregidos", "resolvido", "resolvidos", "corrigido", "corrigidos",
    "corrigé", "corrigés", "résolu", "résolus", "behoben", "исправлено", "已修复", "已解决", "修正済", "対応済", "해결됨", "수정됨",
  ]
  # Beside such a status, these keep the finding open.
  finding_open = [
    "open", "not", "t", "never", "still", "but", "however", "except", "only", "partial", "partially", "partly", "mostly", "incorrectly",
    "unresolved", "unfixed", "remaining", "remains", "remain", "pending", "deferred", "reopened", "regressed", "incomplete",
    "be", "if", "once", "until", "unless", "when", "claimed", "in part", "later", "follow up",
    "pas", "non résolu", "non résolus", "non corrigé", "non corrigés", "no resuelto", "no resueltos", "no corregido", "no corregidos", "não", "nicht", "не",
  ]
  # Labels of a finding's parts.
  finding_detail = [
    "file", "files", "line", "lines", "location", "locations", "where", "path", "function", "component", "category", "type", "id", "source",
    "issue", "problem", "finding", "description", "details", "detail", "what", "why", "why it matters", "concern", "observation", "defect",
    "impact", "risk", "severity", "priority", "effort", "confidence", "status", "resolution", "cause", "root cause", "reason", "rationale",
    "evidence", "code", "example", "scenario", "reproduction", "steps", "expected", "actual", "current", "before", "after", "behavior",
    "fix", "how to fix", "solution", "recommendation", "suggestion", "remediation", "mitigation", "action", "change", "note", "context",
    "analysis", "explanation", "reference", "references", "verification", "cwe", "owasp", "cvss",
    "文件", "位置", "问题", "描述", "影响", "建议", "修复", "파일", "위치", "문제", "영향",
  ]
  # What a review writes where it has nothing to list.
  finding_none = [
    "none", "nothing", "n a", "na", "nil", "no", "0", "zero", "empty", "clean", "ok", "pass", "passed", "all good", "all clear",
    "looks good", "looks fine", "lgtm", "not applicable", "not found", "not detected",
    "ninguno", "ninguna", "nenhum", "aucun", "aucune", "keine", "нет", "无", "暂无", "没有", "なし", "없음",
  ]
  # Titles of sections that repeat findings, that plan the work on them, and that hold none.
  section_summary = [
    "summary", "overview", "recap", "top", "conclusion", "verdict", "decision", "final", "overall", "rating", "tl dr", "bottom line", "grade",
    "breakdown", "history", "statistics", "matrix", "at a glance", "总结", "摘要", "结论", "요약", "결론",
  ]
  section_plan = [
    "recommendation", "recommendations", "recommended", "plan", "roadmap", "action", "actions", "remediation", "fixes",
    "required changes", "checklist", "priorities", "next", "conditions", "timeline", "todo",
    "recomendaciones", "recomendações", "recommandations", "empfehlungen", "рекомендации", "行动计划", "修复计划", "推奨", "권장", "권고",
  ]
  section_other = [
    "strengths", "positive", "positives", "praise", "highlights", "well", "what s good", "good practices", "accomplishments", "achievements",
    "legend", "definitions", "severity levels", "severity scale", "severity guide", "rubric", "context",
  ]
}
