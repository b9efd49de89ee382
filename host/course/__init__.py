"""The course: labs, and grading what students hand in. docs/course.md is its manual."""
