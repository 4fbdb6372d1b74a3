from sa_view.kinds.landscapes.picture import decision_words, walker_columns, walker_marks  # noqa: F401
