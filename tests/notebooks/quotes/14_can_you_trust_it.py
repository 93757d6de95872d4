# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("We accredit it because", report.accredited)
shows("Having seen no failure", all(outcome == "success" for outcome, _ in watched))
flawless = report_on("flawless").gaps
shows("only the sonar gives it away", [g.verdict for g in flawless] == ["pass", "pass", "fail"])
says("which is {} cm too long", in_sim["flawless"][:, 2].mean() - on_robot[:, 2].mean())
says("because the interval for success runs from {} to {}", report.gaps[0].low, report.gaps[0].high)
says("runs from {} to {} points, so the twin", report.gaps[0].low, report.gaps[0].high)
says("puts us {} points out", np.mean(errors["ignore the floor"]))
says("are each out by {} points", [np.mean(errors[name]) for name in ("twin", "surrogate")])
_, low, high = views.mean_interval(np.subtract(errors["twin"], errors["surrogate"]))
shows("five seeds cannot separate them", low < 0 < high)
