# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("Our twin passes a test", report.accredited)
shows(
    "both wrong simulators away", not any(report_on(name).accredited for name in [*simulators][1:])
)
shows("accredited perfect motion too", report_on("perfect motion", with_spread=False).accredited)
shows("Having seen no failure", all(outcome == "success" for outcome, _ in watched))
shows("gives every policy full marks", min(predicted["perfect motion"]) == 100)
shows(
    "is a little worse",
    np.mean(errors["good grip: surrogate"]) > np.mean(errors["good grip: equation"]),
)
spreads = [spread(runs).mean() for runs in (replays["our twin"], [run.truth for run in log])]
says("end spread is {} cm and the robot's {} cm", *spreads)
means = {name: np.mean(each) for name, each in errors.items()}
says("cuts the error by {}", 1 - means["slippery: surrogate"] / means["slippery: equation"])
