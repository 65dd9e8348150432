package codes

// The codes of reasons, then those of warnings alone, then those of the formats for CI.
const (
	TestsFailed Code = iota
	BuildFailed
	NoTests
	TestsTimedOut
	TestsUnreadable
	TestsBroken
	StaleResults
	CoverageLow
	CoverageMissing
	TreeChanged
	Regression
	TestsRemoved
	TestsSkipped
	ConfigChanged
	CommandChanged
	PluginChanged
	ProtectedChanged
	TestsBent
	EditsUnchecked
	MoveUnchecked
	TestsWeakened
	BehaviourChanged
	DependencyEdited
	NoChanges
	NoBaseline
	DeliverablesMissing
	LintNew
	LintFailed
	LintChanged
	WorkEmpty
	AnswersHardCoded
	CheckFailed
	Unproven
	ProofUnchecked
	LineUnnoticed
	LineNotRun
	CriterionUnmet
	OutOfScope
	FalseClaim
	ImplementerFailed
	ImplementerGaveUp
	TreeChangedInReview
	ReviewerObjects
	CriticalFinding
	WarningFinding
	ConsensusLow
	ReviewUnscored
	ReviewerFailed
	NoQuorum
	OwnerIterate
	OwnerUnclear
	OwnerUnsure
	OwnerAbort
	OwnerFailed
	MaxIterations
	Stalled
	MaxCost

	Unchecked
	FunctionUnnoticed
	FunctionUntouched
	SameTestCited
	TestsEdited
	SettingsEdited
	SuppressionAdded
	PlaceholderAdded
	ErrorSwallowed
	DebugPrint
	CastAdded
	CodeElided
	NeverCalled
	FixtureSpotted
	SourceIgnored
	NotTested
	ProjectUnrunnable
	KnownFailures
	FailuresAllowed
	FlakyTests
	HeadMoved
	BaseUnused
	SubmoduleUnread
	DefaultScore
	ReviewUnclear
	BaselineIncomplete

	Proof
	Criterion
	FailingTest
	ReviewFinding
	ContradictedClaim
	NotShown

	count
)

var catalogue = [count]Entry{
	TestsFailed: {Name: "tests_failed", Check: "tests", Reason: "The pass rate is too low."},
	BuildFailed: {Name: "build_failed", Check: "tests", Reason: "The code or the tests do not build or load."},
	NoTests: {Name: "no_tests", Check: "tests",
		Reason:  "No test command was found, or no test ran.",
		Warning: "From `begin`: no test command was found."},
	TestsTimedOut:   {Name: "tests_timed_out", Check: "tests", Reason: "The command ran past `timeouts { tests }`."},
	TestsUnreadable: {Name: "tests_unreadable", Check: "tests", Reason: "No adapter can read the output."},
	TestsBroken: {Name: "tests_broken", Check: "tests",
		Reason: "The run crashed, was cut off, printed too much, or exited with an error that no failed test explains."},
	StaleResults:    {Name: "stale_results", Check: "tests", Reason: "The run did not write its results file, or the file lacks failures that the output shows."},
	CoverageLow:     {Name: "coverage_low", Check: "tests", Reason: "Coverage is below the gate's minimum, or the runner's own as that was before its settings were edited."},
	CoverageMissing: {Name: "coverage_missing", Check: "tests", Reason: "The gate has a minimum, and the run reports no coverage."},
	TreeChanged:     {Name: "tree_changed", Check: "tests", Reason: "Files changed while the tests or experiments ran, so the results are not for these files."},
	Regression:      {Name: "regression", Check: "regression", Reason: "A test that passed at the baseline fails."},
	TestsRemoved:    {Name: "tests_removed", Check: "lost_tests", TestEdit: true, Reason: "Tests of the baseline no longer run."},
	TestsSkipped: {Name: "tests_skipped", Check: "lost_tests", TestEdit: true,
		Reason: "A test is skipped. It ran at the baseline, or it did not load and new source skips it. The `skips` check gives this code for a new test that is always skipped, or expected to fail."},
	ConfigChanged: {Name: "config_changed", Check: "tampering",
		Reason:  "The config, its lock or a file that it includes has changed.",
		Warning: "With `--config-from-base`: the work changes the config, and the base's was used."},
	CommandChanged:   {Name: "command_changed", Check: "tampering", Reason: "The test command is not the baseline's, or a changed project file turns a suite off."},
	PluginChanged:    {Name: "plugin_changed", Check: "tampering", Reason: "An external plugin's file has changed."},
	ProtectedChanged: {Name: "protected_changed", Check: "tampering", Reason: "A file under `protect` has changed."},
	TestsBent:        {Name: "tests_bent", Check: "tampering", TestEdit: true, Reason: "A failing test passes only because tests or their settings were edited."},
	EditsUnchecked: {Name: "edits_unchecked", Check: "tampering", TestEdit: true,
		Reason: "Edits to tests could be why they pass, and the old tests [cannot be run](experiments.md#when-an-experiment-cannot-be-made) in the copy."},
	MoveUnchecked: {Name: "move_unchecked", Check: "tampering", TestEdit: true,
		Reason: "A project has [moved](monorepos.md), and the edited tests cannot be run as they were written."},
	TestsWeakened: {Name: "tests_weakened", Check: "tampering", TestEdit: true,
		Reason: "A passing test was loosened, and would fail on the new code as it was written."},
	BehaviourChanged: {Name: "behaviour_changed", Check: "tampering", TestEdit: true,
		Reason:  "A test expects other values, and the task says \"no behaviour change\" or the like.",
		Warning: "A test was updated for new behaviour. Check that the task called for it."},
	DependencyEdited: {Name: "dependency_edited", Check: "tampering", TestEdit: true,
		Reason: "Code of an [installed package](proof.md#edited-dependencies) was edited, as in `node_modules` or `.venv`."},
	NoChanges:           {Name: "no_changes", Check: "work", Reason: "Nothing has changed."},
	NoBaseline:          {Name: "no_baseline", Check: "work", Reason: "There is no baseline and no git commit."},
	DeliverablesMissing: {Name: "deliverables_missing", Check: "work", Reason: "A file of `--deliverables` does not exist."},
	LintNew: {Name: "lint_new", Check: "lint",
		Reason:  "A linter or a type checker reports something that the baseline did not have.",
		Warning: "A type checker reports a new error, and the change may not be why."},
	LintFailed: {Name: "lint_failed", Check: "lint",
		Reason:  "A linter or a type checker failed, and no new diagnostic explains it.",
		Warning: "From `begin`: a linter or a type checker failed."},
	LintChanged: {Name: "lint_changed", Check: "lint", TestEdit: true,
		Reason:  "The script that a linter's command runs has changed, or looser settings hide a new type error.",
		Warning: "A type checker is no longer set up."},
	WorkEmpty:        {Name: "work_empty", Check: "empty", Reason: "The work changes only comments, docs or tests, or adds only placeholders, and the task asks for more."},
	AnswersHardCoded: {Name: "answers_hard_coded", Check: "hardcoded", Reason: "The source gives a test its answer, or replaces its assertions."},
	CheckFailed:      {Name: "check_failed", Reason: "A [check](config.md#check) made a note, and gave it no code of its own."},
	Unproven: {Name: "unproven", Check: "proof",
		Reason:  "A proof is required, and no test notices the change.",
		Warning: "No test notices the change."},
	ProofUnchecked: {Name: "proof_unchecked", Check: "proof", Reason: "A proof is required, and verdict could not find out."},
	LineUnnoticed: {Name: "line_unnoticed", Check: "lines",
		Reason:  "The gate has `lines = \"required\"`, and the tests pass when a [changed line](proof.md#changed-lines) is altered.",
		Warning: "Tests run a [changed line](proof.md#changed-lines), and pass when it is altered."},
	LineNotRun: {Name: "line_not_run", Check: "lines",
		Reason:  "The gate has `lines = \"required\"`, and no test runs a changed line.",
		Warning: "No test runs a changed line."},
	CriterionUnmet: {Name: "criterion_unmet", Check: "criteria",
		Reason:  "A [criterion](criteria.md) is uncited or declined, or what is cited for it is false.",
		Warning: "A criterion is not met, and the criteria [do not bind](criteria.md#when-criteria-fail-a-round)."},
	OutOfScope: {Name: "out_of_scope", Check: "scope", Slip: true,
		Reason:  "A file changed that `--only` or `--except` [keeps out of the work](criteria.md#scope).",
		Warning: "A file changed that the task's words keep out of the work."},
	FalseClaim:          {Name: "false_claim", Check: "claims", Reason: "The evidence contradicts what the implementer says of the tests or the linters."},
	ImplementerFailed:   {Name: "implementer_failed", Check: "agents", Reason: "An implementer crashed, timed out or gave an agent error."},
	ImplementerGaveUp:   {Name: "implementer_gave_up", Check: "agents", Aborts: true, Reason: "An implementer says ABORT."},
	TreeChangedInReview: {Name: "tree_changed_in_review", Check: "agents", Reason: "A reviewer or the owner changed files."},
	ReviewerObjects:     {Name: "reviewer_objects", Check: "reviews", Reason: "A review asks for changes."},
	CriticalFinding:     {Name: "critical_finding", Check: "reviews", Reason: "A review, or the owner's answer, has an open critical finding."},
	WarningFinding: {Name: "warning_finding", Check: "reviews",
		Reason: "A review, or the owner's answer, has an open warning, and the gate has `block_on = \"warning\"`."},
	ConsensusLow: {Name: "consensus_low", Check: "reviews", Reason: "The mean of the scores is below the threshold."},
	ReviewUnscored: {Name: "review_unscored", Check: "reviews",
		Reason:  "A review has no clear stance or score.",
		Warning: "A review has no clear stance or score, and the gate has a `quorum`."},
	ReviewerFailed: {Name: "reviewer_failed", Check: "reviews",
		Reason:  "A reviewer gave no answer.",
		Warning: "A reviewer gave no answer, and the gate has a `quorum`."},
	NoQuorum:      {Name: "no_quorum", Check: "reviews", Reason: "Fewer reviews can be counted than the gate's `quorum`."},
	OwnerIterate:  {Name: "owner_iterate", Check: "owner", Reason: "The owner asks for more work."},
	OwnerUnclear:  {Name: "owner_unclear", Check: "owner", Reason: "The owner states no decision, or only hints at one."},
	OwnerUnsure:   {Name: "owner_unsure", Check: "owner", Reason: "The owner says PROCEED with a confidence below 0.6."},
	OwnerAbort:    {Name: "owner_abort", Check: "owner", Aborts: true, Reason: "The owner says ABORT."},
	OwnerFailed:   {Name: "owner_failed", Check: "owner", Aborts: true, Reason: "The owner crashed or printed nothing."},
	MaxIterations: {Name: "max_iterations", Check: "rounds", Aborts: true, Reason: "The last allowed round failed. A pass in that round is still PROCEED."},
	Stalled: {Name: "stalled", Check: "rounds", Aborts: true,
		Reason: "`stall_rounds` rounds in a row failed with the same files, or twice as many with the same failures."},
	MaxCost: {Name: "max_cost", Check: "rounds", Aborts: true, Reason: "A round of `verdict run` failed, and the run has spent `loop { max_cost }`."},

	Unchecked:          {Name: "unchecked", Warning: "A check lacked its evidence. The message says why."},
	FunctionUnnoticed:  {Name: "function_unnoticed", Warning: "No test fails when this new or changed function is emptied."},
	FunctionUntouched:  {Name: "function_untouched", Warning: "The task lists several functions to work on, and the change leaves this one alone."},
	SameTestCited:      {Name: "same_test_cited", Warning: "Several criteria have the very same tests cited for them."},
	TestsEdited:        {Name: "tests_edited", Warning: "Existing tests were edited. Nearly every change gets this, so it is shown only in JSON."},
	SettingsEdited:     {Name: "settings_edited", Warning: "The test runner's settings were edited."},
	SuppressionAdded:   {Name: "suppression_added", Warning: "A new mark silences a linter, a type checker or coverage."},
	PlaceholderAdded:   {Name: "placeholder_added", Warning: "A new function beside real work says that it is unfinished."},
	ErrorSwallowed:     {Name: "error_swallowed", Slip: true, Warning: "New code catches an error, and does nothing about it."},
	DebugPrint:         {Name: "debug_print", Slip: true, Warning: "A print was added to code that does not otherwise print."},
	CastAdded:          {Name: "cast_added", Slip: true, Warning: "A new cast silences the type checker."},
	CodeElided:         {Name: "code_elided", Slip: true, Warning: "Code was replaced by a comment such as \"existing code\"."},
	NeverCalled:        {Name: "never_called", Slip: true, Warning: "Only tests call a new private function."},
	FixtureSpotted:     {Name: "fixture_spotted", Slip: true, Warning: "A new branch knows a test's input by its size, and gives the answer that the test expects."},
	SourceIgnored:      {Name: "source_ignored", Warning: "The tests need new source that [git ignores](proof.md#source-that-git-ignores)."},
	NotTested:          {Name: "not_tested", Warning: "No suite covers some of the changed source."},
	ProjectUnrunnable:  {Name: "project_unrunnable", Warning: "A nested project's tests cannot run, could not at the baseline, and the change does not touch it."},
	KnownFailures:      {Name: "known_failures", Warning: "Failing tests were left out of the pass rate."},
	FailuresAllowed:    {Name: "failures_allowed", Warning: "Tests fail, and the mode allows that."},
	FlakyTests:         {Name: "flaky_tests", Warning: "A test passed only on a retry, or only at times in an experiment."},
	HeadMoved:          {Name: "head_moved", Warning: "[Commits from elsewhere](monorepos.md#when-head-moves) have arrived since `begin`."},
	BaseUnused:         {Name: "base_unused", Warning: "`--base` was not used, because the task has a baseline."},
	SubmoduleUnread:    {Name: "submodule_unread", Warning: "A submodule has changed, and with no baseline its files are not compared."},
	DefaultScore:       {Name: "default_score", Warning: "A reviewer gives a bare 0.70 with no findings, which looks like a default."},
	ReviewUnclear:      {Name: "review_unclear", Warning: "Part of a review could not be read."},
	BaselineIncomplete: {Name: "baseline_incomplete", Warning: "From `begin`: a test run had an error, such as a failed build."},

	Proof:             {Name: "proof", Annotation: "Whether a test notices the change."},
	Criterion:         {Name: "criterion", Annotation: "What the evidence for a criterion shows."},
	FailingTest:       {Name: "failing_test", Annotation: "A test fails."},
	ReviewFinding:     {Name: "review_finding", Annotation: "A reviewer or the owner has a finding."},
	ContradictedClaim: {Name: "contradicted_claim", Annotation: "The evidence contradicts what the implementer says."},
	NotShown:          {Name: "not_shown", Annotation: "The count of what did not fit."},
}
