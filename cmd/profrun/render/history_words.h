/* The sentences about a history that the tables and the page share. */
#pragma once

#include "run/history/findings.h"

/* "1a2b3c4" */
const char *short_id(Arena *arena, const History *history, size_t commit);
/* "2026-03-01T12:00:00Z" */
const char *commit_date(Arena *arena, const Commit *commit);
/* "Ir over 30 commits of v1.0..main: 27 measured, 2 unchanged, 1 does not build" */
const char *history_heading(Arena *arena, const History *history);
/* "+1.25%", with what was set aside if that shows. */
const char *step_percent(Arena *arena, const TrendStep *step);
/* The step's notes. If commits just before it were not measured, a note that says so comes first. */
Strings step_notes(Arena *arena, const History *history, const TrendStep *step);
/* "p.c:9  +26,698  memchr 0 → 1,000 calls  (in parse)" */
const char *step_line_summary(Arena *arena, const History *history, const StepLine *line);
/* NULL if it is not known. */
const char *step_line_text(Arena *arena, const StepLine *line);
/* "+2.40% from 1a2b3c4 to 5d6e7f8, in 8 rises that each stay under 1%" */
const char *drift_text(Arena *arena, const History *history, const Drift *drift);
const char *renaming_text(Arena *arena, const History *history, const Renaming *renaming);
/* What the history cannot show, and its warnings. */
Strings history_notes(Arena *arena, const History *history);
