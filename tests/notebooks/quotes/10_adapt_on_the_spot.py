# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
def tried_at(speed, seed):
    tests, tried = [evaluate(member, at_speed(speed), 40, seed) for member in example], []
    search(lambda k: tried.append(k) or tests[k].successes[len(tried) - 1], 5, 8)
    return tried


shows("reaches the right one after two trials", tried_at(1.2, 0)[:3] == [0, 1, 2])
shows("never try the better member", any(3 not in tried_at(0.7, seed) for seed in range(10)))
by_trials = searched.mean(axis=0)
shows("level after one or two trials", by_trials[0] < generalist.mean() < by_trials[2] + 1)
learned = [
    [percent(evaluate(m, at_speed(s), 30)) > 50 for m, s in zip(f, SPEEDS, strict=True)]
    for f in (example, *families)
]
says("a route with only {} of our five seeds", sum(members[2] for members in learned[1:]))
shows("in which every member found one", all(learned[0]))
says(
    "its pick succeeds {}% of the time, against {}% for the generalist and {}% for the oracle",
    by_trials[10],
    generalist.mean(),
    oracle.mean(),
)
says("the regret is {} points. The interval", oracle.mean() - by_trials[10])
shows("The interval for the gain includes zero", low < 0 < high)
means = {name: np.mean(values) for name, values in results.items()}
says("train_robust() scores {}%", means["train_robust(), one seed"])
says("with its moves average {}%", means["generalist with its moves"])
best = means["best of five generalists"]
says("five plain generalists reaches {}%", best)
shows("which is as good as searching the family", best > by_trials[10] - 2)
says("ends only {}% of the runs", 100 * (every_run == "unknown state").mean())
says("It lifts train_robust() to {}%", means["search: train_robust() + family"])
says("It can pass the oracle's {}%", oracle.mean())
says("{} points of gain are left", means["search: best generalist + family"] - best)
believed = deployed.steps.row[-1], deployed.steps.col[-1]
shows("nowhere near the goal", SPEEDS[pick] == 1.2 and deployed.success and believed != (4, 4))
shows("At speed 0.6 every trial fails", failed[0.6] == 10)
says("{} of the trials fail even at 0.7", failed[0.7] / 10)
says("{} of the five searches ends with a pick that never", beyond["speed 0.7"].count(0))
