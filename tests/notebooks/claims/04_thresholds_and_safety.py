# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
from course_lib import choose_action_safe


def mean_rate(results):
    return 100 * np.mean([result.success_rate for result in results])


earlier = kept_and_retrained(near_cm=70)
assert mean_rate(earlier["kept"]) <= 40 and mean_rate(earlier["retrained"]) >= 80
stuck = [result.outcomes[0] for result in earlier["kept"] if not result.success_rate]
assert stuck.count("out of steps") >= len(stuck) / 2
assert mean_rate(kept_and_retrained(near_cm=40)["kept"]) == mean_rate(kept_and_retrained()["kept"])

assert filtered([48, 46, 400, 172, 41], np.median) == [48, 172, 172]
assert round(filtered([48, 46, 400], np.mean)[0]) == 165
lone, bursts = ({name: np.mean(v) for name, v in bars.items()} for bars in wrong.values())
assert all(6.5 < rates["no filter"] < 7.9 for rates in (lone, bursts))
assert 1.2 < lone["median of 3"] < 1.9 and 5 < bursts["median of 3"] < 6.5
assert bursts["median of 7"] < 0.7 * bursts["median of 3"]
log = pings(0.5, 0)
assert np.isclose(
    percent_wrong(log, np.median, 3), 100 * np.mean(np.array(filtered(log, np.median)) >= 45)
)

for h, changes in [(0, 4), (1, 1)]:
    words = np.array(with_hysteresis([45.4, 44.8, 45.2, 43.9, 45.1], h))
    assert (words[1:] != words[:-1]).sum() == changes

flawless = Twin(flaws=[], safety=False, max_steps=30)
for table in clean_tables[:3]:
    stop_only = table.using()
    for step in replay(table, flawless)[0].steps:
        if choose_action_safe(table, step.state, step.reading_cm) == "stop":
            stop_only.values[step.state] = [0, 0, 0, 1]
    parked = replay(stop_only, flawless)[0]
    assert parked.outcome == "out of steps" and round(parked.steps[-1].reading_cm) == 7
    assert replay(table, flawless.but(safety=True))[0].success
assert round(8 + stopping_cm(21, 3)) == 13 and round(stopping_cm(30, 5), 1) == 9.3
for n in (1, 3):
    assert np.allclose(spare[n].mean(axis=0), [8 - stopping_cm(v, n) for v in speeds], atol=1)
assert spare[7][:, speeds.index(21)].mean() < spare[3][:, speeds.index(21)].mean() - 2

ordinary, boxed, lost = ({c: r.mean(axis=0) for c, r in s.items()} for s in outcomes.values())
assert ordinary["give up"][0] < 10 and ordinary["borrow"][0] > 75
assert ordinary["borrow"][0] > ordinary["guess, no rules"][0] - 3
assert ordinary["noisy table"][0] > 70
for surprise in (boxed, lost):
    assert surprise["give up"][1] < 20 and surprise["give up"][0] < 2
    assert all(surprise[choice][1] > 50 for choice in choices[1:])
assert ordinary["give up"][1] < 2 and boxed["give up"][1] < 3
narrow = calibrated.but(scale={"cone": 0})  # the cone is what raises the false alarms
assert endings("give up", narrow)[:, 0].mean() > 80
