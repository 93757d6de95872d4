# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
from pathlib import Path

assert all(c.verdict == "pass" for c in checks)
assert Check("a wrong lag", 18.9, after_one_second(lag_ms=90), 0.01).verdict == "fail"
assert [judge(gap - margin, gap + margin, limit) for limit in (10, 5)] == ["pass", "unproven"]
assert len(log) == 30 and all(run.simulated for run in log)
assert sum(outcome == "success" for outcome, _ in watched) >= 24
assert len({seconds for _, seconds in watched}) > 20  # no run repeats another
for name, world in simulators.items():  # the return worked out from steps is the simulator's own
    assert np.allclose(in_sim[name][:, 1], evaluate(table, world, seed=1).returns), name

assert "SIMULATED" in Path("rehearsal_trust_report.html").read_text(encoding="utf-8")
assert all(judge(g.low, g.high, g.limit) == g.verdict for g in report_on("uncalibrated").gaps)

# The verdicts do not hang on the simulators' seed.
as_shown = in_sim
for seed in (1, 2, 3):
    in_sim = {
        name: np.array(
            [measures(run.steps, run.outcome) for run in replay(table, world, 200, seed)]
        )
        for name, world in simulators.items()
    }
    assert "fail" not in [g.verdict for g in report_on("our twin").gaps]
    assert [g.verdict == "fail" for g in report_on("flawless").gaps] == [False, False, True]
    assert [g.verdict for g in report_on("uncalibrated").gaps][:2] == ["fail", "fail"]
    for thin in (report_on("our twin", 5), report_on("our twin", success_limit=5)):
        assert not thin.accredited and "fail" not in [g.verdict for g in thin.gaps]
in_sim = as_shown

with_cone = replay(table, Twin(flaws=["cone"]))[0].steps.reading_cm[:16]
assert (replays["flawless"][0].steps.reading_cm[:16] - with_cone).max() > 20

ignoring, simulated, fitted = map(np.mean, errors.values())
assert max(simulated, fitted) < 4 and ignoring > 15
assert b > 100 and a * 20 + b < -50 and truly[-1] < 10
