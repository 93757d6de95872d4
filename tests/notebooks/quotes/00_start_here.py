# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("None arrives, or nearly none", percent(evaluate(naive, as_built)) < 2)
shows("the body curves away from it", replay(naive, as_built, 2)[1].outcome == "crash")
shows("Now the same robots", replay(robust, calibrated, 2)[1].success)
shows("It arrives.", run.truth.success)
