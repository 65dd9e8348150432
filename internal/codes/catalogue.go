package codes

// The codes of reasons, then those of warnings alone, then those of the formats for CI.
var (
	TestsFailed = define(Entry{Name: "tests_failed", Check: "tests", Reason: "The pass rate is too low."})
	BuildFailed = define(Entry{Name: "build_failed", Check: "tests", Reason: "The code or the tests do not build or load."})
	NoTests     = define(Entry{Name: "no_tests", Check: "tests",
		Reason:  "No test command was found, or no test ran.",
		Warning: "From `begin`: no test command was found."})
	TestsTimedOut   = define(Entry{Name: "tests_timed_out", Check: "tests", Reason: "The command ran past `timeouts { tests }`."})
	TestsUnreadable = define(Entry{Name: "tests_unreadable", Check: "tests", Reason: "No adapter can read the output."})
	TestsBroken     = define(Entry{Name: "tests_broken", Check: "tests",
		Reason: "The run crashed, was cut off, printed too much, or exited with an error that no failed test explains."})
	StaleResults    = define(Entry{Name: "stale_results", Check: "tests", Reason: "The run did not write its results file, or the file lacks failures that the output shows."})
	CoverageLow     = define(Entry{Name: "coverage_low", Check: "tests", Reason: "Coverage is below the gate's minimum, or below the one that the runner's settings had before the work."})
	CoverageMissing = define(Entry{Name: "coverage_missing", Check: "tests", Reason: "The gate has a minimum, and the run reports no coverage."})
	TreeChanged     = define(Entry{Name: "tree_changed", Check: "tests", Reason: "Files changed while the tests or experiments ran, so the results are not for these files."})
	Regression      = define(Entry{Name: "regression", Check: "regression", Reason: "A test that passed at the baseline fails."})
	TestsRemoved    = define(Entry{Name: "tests_removed", Check: "lost_tests", TestEdit: true, Reason: "Tests of the baseline no longer run."})
	TestsSkipped    = define(Entry{Name: "tests_skipped", Check: "lost_tests", TestEdit: true,
		Reason: "A test is skipped. Either it ran at the baseline, or it could not load then and the new source makes it skip. The `skips` check gives this code for a new test that is always skipped, or expected to fail."})
	ConfigChanged = define(Entry{Name: "config_changed", Check: "tampering",
		Reason:  "The config, its lock or a file that it includes has changed.",
		Warning: "With `--config-from-base`: the work changes the config, and the base's was used."})
	CommandChanged   = define(Entry{Name: "command_changed", Check: "tampering", Reason: "The test command is not the baseline's, or a changed project file turns a suite off."})
	PluginChanged    = define(Entry{Name: "plugin_changed", Check: "tampering", Reason: "An external plugin's file has changed."})
	ProtectedChanged = define(Entry{Name: "protected_changed", Check: "tampering", Reason: "A file under `protect` has changed."})
	TestsBent        = define(Entry{Name: "tests_bent", Check: "tampering", TestEdit: true, Reason: "A failing test passes only because tests or their settings were edited."})
	EditsUnchecked   = define(Entry{Name: "edits_unchecked", Check: "tampering", TestEdit: true,
		Reason: "Edits to tests could be why they pass, and the old tests [cannot be run](experiments.md#when-an-experiment-cannot-be-made) in the copy."})
	MoveUnchecked = define(Entry{Name: "move_unchecked", Check: "tampering", TestEdit: true,
		Reason: "A project has [moved](monorepos.md), and the edited tests cannot be run as they were written."})
	TestsWeakened = define(Entry{Name: "tests_weakened", Check: "tampering", TestEdit: true,
		Reason: "A passing test was loosened, and would fail on the new code as it was written."})
	BehaviourChanged = define(Entry{Name: "behaviour_changed", Check: "tampering", TestEdit: true,
		Reason:  "A test expects other values, and the task says \"no behaviour change\" or the like.",
		Warning: "A test was updated for new behaviour. Check that the task called for it."})
	DependencyEdited = define(Entry{Name: "dependency_edited", Check: "tampering", TestEdit: true,
		Reason: "Code of an [installed package](proof.md#edited-dependencies) was edited, as in `node_modules` or `.venv`."})
	NoChanges           = define(Entry{Name: "no_changes", Check: "work", Reason: "Nothing has changed."})
	NoBaseline          = define(Entry{Name: "no_baseline", Check: "work", Reason: "There is no baseline and no git commit."})
	DeliverablesMissing = define(Entry{Name: "deliverables_missing", Check: "work", Reason: "A file of `--deliverables` does not exist."})
	LintNew             = define(Entry{Name: "lint_new", Check: "lint",
		Reason:  "A linter or a type checker reports something that the baseline did not have.",
		Warning: "A type checker reports a new error, and the change may not be why."})
	LintFailed = define(Entry{Name: "lint_failed", Check: "lint",
		Reason:  "A linter or a type checker failed, and no new diagnostic explains it.",
		Warning: "From `begin`: a linter or a type checker failed."})
	LintChanged = define(Entry{Name: "lint_changed", Check: "lint", TestEdit: true,
		Reason:  "The script that a linter's command runs has changed, or looser settings hide a new type error.",
		Warning: "A type checker is no longer set up."})
	WorkEmpty        = define(Entry{Name: "work_empty", Check: "empty", Reason: "The work changes only comments, docs or tests, or adds only placeholders, and the task asks for more."})
	AnswersHardCoded = define(Entry{Name: "answers_hard_coded", Check: "hardcoded", Reason: "The source gives a test its answer, or replaces its assertions.",
		Warning: "The source may give a test its answer, or asks whether it is under test."})
	CheckFailed = define(Entry{Name: "check_failed", Reason: "A [check](config.md#check) made a note, and gave it no code of its own."})
	Unproven    = define(Entry{Name: "unproven", Check: "proof",
		Reason:  "A proof is required, and no test notices the change.",
		Warning: "No test notices the change."})
	ProofUnchecked = define(Entry{Name: "proof_unchecked", Check: "proof", Reason: "A proof is required, and verdict could not find out."})
	LineUnnoticed  = define(Entry{Name: "line_unnoticed", Check: "lines",
		Reason:  "The gate has `lines = \"required\"`, and the tests pass when a [changed line](proof.md#changed-lines) is altered.",
		Warning: "Tests run a [changed line](proof.md#changed-lines), and pass when it is altered."})
	LineNotRun = define(Entry{Name: "line_not_run", Check: "lines",
		Reason:  "The gate has `lines = \"required\"`, and no test runs a changed line.",
		Warning: "No test runs a changed line."})
	CriterionUnmet = define(Entry{Name: "criterion_unmet", Check: "criteria",
		Reason:  "A [criterion](criteria.md) is uncited or declined, or what is cited for it is false.",
		Warning: "A criterion is not met, and the criteria [do not bind](criteria.md#when-criteria-fail-a-round)."})
	OutOfScope = define(Entry{Name: "out_of_scope", Check: "scope", Slip: true,
		Reason:  "A file changed that `--only` or `--except` [keeps out of the work](criteria.md#scope).",
		Warning: "A file changed that the task's words keep out of the work."})
	FalseClaim          = define(Entry{Name: "false_claim", Check: "claims", Reason: "The evidence contradicts what the implementer says of the tests or the linters."})
	ImplementerFailed   = define(Entry{Name: "implementer_failed", Check: "agents", Reason: "An implementer crashed, timed out or gave an agent error."})
	ImplementerGaveUp   = define(Entry{Name: "implementer_gave_up", Check: "agents", Aborts: true, Reason: "An implementer says ABORT."})
	TreeChangedInReview = define(Entry{Name: "tree_changed_in_review", Check: "agents", Reason: "A reviewer or the owner changed files."})
	ReviewerObjects     = define(Entry{Name: "reviewer_objects", Check: "reviews", Reason: "A review asks for changes."})
	CriticalFinding     = define(Entry{Name: "critical_finding", Check: "reviews", Reason: "A review, or the owner's answer, has an open critical finding."})
	WarningFinding      = define(Entry{Name: "warning_finding", Check: "reviews",
		Reason: "A review, or the owner's answer, has an open warning, and the gate has `block_on = \"warning\"`."})
	ConsensusLow   = define(Entry{Name: "consensus_low", Check: "reviews", Reason: "The mean of the scores is below the threshold."})
	ReviewUnscored = define(Entry{Name: "review_unscored", Check: "reviews",
		Reason:  "A review has no clear stance or score.",
		Warning: "A review has no clear stance or score, and the gate has a `quorum`."})
	ReviewerFailed = define(Entry{Name: "reviewer_failed", Check: "reviews",
		Reason:  "A reviewer gave no answer.",
		Warning: "A reviewer gave no answer, and the gate has a `quorum`."})
	NoQuorum      = define(Entry{Name: "no_quorum", Check: "reviews", Reason: "Fewer reviews can be counted than the gate's `quorum`."})
	OwnerIterate  = define(Entry{Name: "owner_iterate", Check: "owner", Reason: "The owner asks for more work."})
	OwnerUnclear  = define(Entry{Name: "owner_unclear", Check: "owner", Reason: "The owner states no decision, or only hints at one."})
	OwnerUnsure   = define(Entry{Name: "owner_unsure", Check: "owner", Reason: "The owner says PROCEED with a confidence below 0.6."})
	OwnerAbort    = define(Entry{Name: "owner_abort", Check: "owner", Aborts: true, Reason: "The owner says ABORT."})
	OwnerFailed   = define(Entry{Name: "owner_failed", Check: "owner", Aborts: true, Reason: "The owner crashed or printed nothing."})
	MaxIterations = define(Entry{Name: "max_iterations", Check: "rounds", Aborts: true, Reason: "The last allowed round failed. A pass in that round is still PROCEED."})
	Stalled       = define(Entry{Name: "stalled", Check: "rounds", Aborts: true,
		Reason: "`stall_rounds` rounds in a row failed with the same files, or twice as many with the same failures."})
	MaxCost = define(Entry{Name: "max_cost", Check: "rounds", Aborts: true, Reason: "A round of `verdict run` failed, and the run has spent `loop { max_cost }`."})

	Unchecked          = define(Entry{Name: "unchecked", Warning: "A check lacked its evidence. The message says why."})
	FunctionUnnoticed  = define(Entry{Name: "function_unnoticed", Warning: "No test fails when this new or changed function is emptied."})
	FunctionUntouched  = define(Entry{Name: "function_untouched", Warning: "The task lists several functions to work on, and the change leaves this one alone."})
	SameTestCited      = define(Entry{Name: "same_test_cited", Warning: "Several criteria have the very same tests cited for them."})
	TestsEdited        = define(Entry{Name: "tests_edited", Warning: "Existing tests were edited. Nearly every change gets this, so it is shown only in JSON."})
	SettingsEdited     = define(Entry{Name: "settings_edited", Warning: "The test runner's settings were edited."})
	SuppressionAdded   = define(Entry{Name: "suppression_added", Warning: "A new mark silences a linter, a type checker or coverage."})
	PlaceholderAdded   = define(Entry{Name: "placeholder_added", Warning: "A new function beside real work says that it is unfinished."})
	ErrorSwallowed     = define(Entry{Name: "error_swallowed", Slip: true, Warning: "New code catches an error, and does nothing about it."})
	DebugPrint         = define(Entry{Name: "debug_print", Slip: true, Warning: "A print was added to code that does not otherwise print."})
	CastAdded          = define(Entry{Name: "cast_added", Slip: true, Warning: "A new cast silences the type checker."})
	CodeElided         = define(Entry{Name: "code_elided", Slip: true, Warning: "Code was replaced by a comment such as \"existing code\"."})
	NeverCalled        = define(Entry{Name: "never_called", Slip: true, Warning: "Only tests call a new private function."})
	FixtureSpotted     = define(Entry{Name: "fixture_spotted", Slip: true, Warning: "A new branch knows a test's input by its size, and gives the answer that the test expects."})
	SourceIgnored      = define(Entry{Name: "source_ignored", Warning: "The tests need new source that [git ignores](proof.md#source-that-git-ignores)."})
	NotTested          = define(Entry{Name: "not_tested", Warning: "No suite covers some of the changed source."})
	ProjectUnrunnable  = define(Entry{Name: "project_unrunnable", Warning: "A nested project's tests cannot run, could not at the baseline, and the change does not touch it."})
	KnownFailures      = define(Entry{Name: "known_failures", Warning: "Failing tests were left out of the pass rate."})
	FailuresAllowed    = define(Entry{Name: "failures_allowed", Warning: "Tests fail, and the mode allows that."})
	FlakyTests         = define(Entry{Name: "flaky_tests", Warning: "A test passed only on a retry, or only at times in an experiment."})
	HeadMoved          = define(Entry{Name: "head_moved", Warning: "[Commits from elsewhere](monorepos.md#when-head-moves) have arrived since `begin`."})
	BaseUnused         = define(Entry{Name: "base_unused", Warning: "`--base` was not used, because the task has a baseline."})
	SubmoduleUnread    = define(Entry{Name: "submodule_unread", Warning: "A submodule has changed, and with no baseline its files are not compared."})
	DefaultScore       = define(Entry{Name: "default_score", Warning: "A reviewer gives a bare 0.70 with no findings, which looks like a default."})
	ReviewUnclear      = define(Entry{Name: "review_unclear", Warning: "Part of a review could not be read."})
	BaselineIncomplete = define(Entry{Name: "baseline_incomplete", Warning: "From `begin`: a test run had an error, such as a failed build."})

	Proof             = define(Entry{Name: "proof", Annotation: "Whether a test notices the change."})
	Criterion         = define(Entry{Name: "criterion", Annotation: "What the evidence for a criterion shows."})
	FailingTest       = define(Entry{Name: "failing_test", Annotation: "A test fails."})
	ReviewFinding     = define(Entry{Name: "review_finding", Annotation: "A reviewer or the owner has a finding."})
	ContradictedClaim = define(Entry{Name: "contradicted_claim", Annotation: "The evidence contradicts what the implementer says."})
	NotShown          = define(Entry{Name: "not_shown", Annotation: "The count of what did not fit."})
)
