"""The few types through which the pipeline and the report know a claim."""
