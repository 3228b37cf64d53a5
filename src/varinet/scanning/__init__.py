"""The scan of a cohort: between genes and modulators by name, and the tests of `model.scan`."""
