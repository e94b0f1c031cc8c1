# The examples, which the tests run.
